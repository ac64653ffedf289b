// The file that an edit or a write is aimed at.
import { access } from "node:fs/promises";
import type { PiLibrary, TargetFile } from "./contract.ts";
import { readStart } from "./files.ts";

/**
 * Pi's versions and tools differ over `~`, `@`, URLs and look-alike characters. So the tool itself is run, on file
 * operations that do nothing but note where it went. Gives nothing for an edit that finds no file.
 */
async function locate(library: PiLibrary, toolName: string, path: string, cwd: string): Promise<string | undefined> {
  let location: string | undefined;
  const stopAt = async (absolutePath: string): Promise<never> => {
    location = absolutePath;
    throw new Error("located");
  };
  const noContext = undefined as never;
  const run =
    toolName === "edit"
      ? library
          .createEditToolDefinition(cwd, { operations: { access, readFile: stopAt, writeFile: stopAt } })
          .execute("", { path, edits: [{ oldText: "a", newText: "b" }] }, undefined, undefined, noContext)
      : library
          .createWriteToolDefinition(cwd, { operations: { mkdir: async () => {}, writeFile: stopAt } })
          .execute("", { path, content: "" }, undefined, undefined, noContext);
  await run.catch(() => {});
  return location;
}

export async function readTarget(
  library: PiLibrary,
  target: { toolName: string; path: string; cwd: string },
  limit: number,
): Promise<TargetFile> {
  try {
    const location = await locate(library, target.toolName, target.path, target.cwd);
    const contents = (location && readStart(location, limit + 1)) || new Uint8Array();
    return contents.length > limit ? { tag: "unreadable" } : { tag: "contents", val: contents };
  } catch {
    return { tag: "unreadable" };
  }
}
