// Pi saves the whole of a long result in a temporary file. All sessions share that folder, so only the files that this
// session's results name are cleaned. Pi closes a file before it names it.
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import type { ExtensionContext, ToolResultEvent } from "@earendil-works/pi-coding-agent";
import type { Gateway } from "../../core/gateway.ts";
import { isFields } from "../../core/json.ts";

/** The result of a command that failed may have no details, and names its file only in the closing notice. */
const NOTICE = /Full output: ([^\]\n]+)\]/g;

/** Whether Pi made this file. A tool can put any path in its result. */
function isPisOwn(path: unknown): path is string {
  if (typeof path !== "string") return false;
  const name = basename(path);
  return /^pi-[a-z]+-[0-9a-f]+\.(log|txt)$/.test(name) && path === join(tmpdir(), name);
}

export class OverflowFiles {
  readonly #named = new Set<unknown>();
  readonly #cleaned = new Set<string>();

  note({ details, content, isError }: ToolResultEvent): void {
    if (isFields(details)) this.#named.add(details.fullOutputPath);
    for (const part of isError ? content : []) {
      if (part.type === "text") for (const [, path] of part.text.matchAll(NOTICE)) this.#named.add(path);
    }
  }

  async clean(gateway: Gateway, { sessionManager }: ExtensionContext): Promise<void> {
    // A `!` command has no result, only an entry.
    for (const entry of sessionManager.getEntries()) {
      if (entry.type === "message" && entry.message.role === "bashExecution")
        this.#named.add(entry.message.fullOutputPath);
    }
    const paths = [...this.#named].filter(isPisOwn).filter((path) => !this.#cleaned.has(path));
    for (const path of paths) this.#cleaned.add(path);
    await gateway.cleanFiles(paths);
  }
}
