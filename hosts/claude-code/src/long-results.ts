// The session's `tool-results/`, where Claude Code saves a result that is too long to show.

import type { Conversation } from "./conversation.ts";
import type { Engine } from "./engine.ts";
import { join } from "./paths.ts";
import { updateUser } from "./screen.ts";

/** Images and documents lie there too. */
const TEXT_FILE = /\.(txt|json|md)$/;

export async function cleanLongResults($: Engine, { gateway, cleanedFiles }: Conversation): Promise<void> {
  const { transcriptPath } = await $.session.info();
  const folder = join(transcriptPath.replace(/\.jsonl$/, ""), "tool-results");
  if (!transcriptPath || !(await $.fs.exists(folder))) return;
  const paths = (await $.fs.list(folder))
    .map(({ name }) => join(folder, name))
    .filter((path) => TEXT_FILE.test(path) && !cleanedFiles.has(path));
  for (const path of paths) cleanedFiles.add(path);
  await gateway.cleanFiles(paths);
  updateUser($, gateway);
}
