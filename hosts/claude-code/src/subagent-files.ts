// Claude Code refuses to write a file that has changed since the agent read it. A write that this mod makes for a
// subagent is judged by, and counts as, the main conversation's. So the mod makes up for both.
import type { Arguments, Engine, ToolCall } from "./engine.ts";

const WRITING_TOOLS = ["Write", "Edit", "NotebookEdit"];

/** The real paths of the files whose newest version the main conversation is wrongly taken to have seen. */
const unseen = new Set<string>();

async function identify($: Engine, path: string): Promise<string> {
  return (await $.fs.stat(path, { resolve: true }).catch(() => undefined))?.realPath ?? path;
}

/** The subagent's own call has passed that check, and the main conversation's older reading must not fail it. */
export async function prepareSubagentWrite($: Engine, tool: string, input: Arguments): Promise<void> {
  const path = input.file_path ?? input.notebook_path;
  if (!WRITING_TOOLS.includes(tool) || path === undefined) return;
  await $.tool.call({ tool: "Read", file_path: path, limit: 1 });
  unseen.add(await identify($, path));
}

/** Whether the call would overwrite a subagent's work unseen. Takes every call, to learn of the reads. */
export async function overwritesUnseen($: Engine, { tool, agentId, file_path }: ToolCall): Promise<boolean> {
  if (unseen.size === 0 || agentId !== undefined || file_path === undefined) return false;
  const path = await identify($, file_path);
  if (tool === "Read") unseen.delete(path);
  return tool === "Write" && unseen.has(path);
}
