// What one conversation leaves raw in OpenCode's data folder: long output, and its lines of the log.
import * as fs from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { orNothing } from "../../core/errors.ts";
import type { Gateway } from "../../core/gateway.ts";
import { atOnce } from "../../core/steps.ts";
import type { ToolState } from "./opencode.ts";
import { NewLogLines } from "./shared-log.ts";

/** OpenCode writes its log in batches, up to a second late. */
const LOG_DELAY_MS = 1500;
/** How far the clock of a file system may be behind. */
const CLOCK_SLACK_MS = 2000;

const inDataFolder = (name: string): string =>
  join(process.env.XDG_DATA_HOME || join(homedir(), ".local/share"), "opencode", name);

/**
 * Finds duplicates of a saved output. If a command ends just as its output passes the limit, OpenCode saves it twice
 * and names only the second file. The first ends in the same bytes, unlike another session's file.
 */
function twinsOf(path: string, startedAt: number): string[] {
  const folder = dirname(path);
  const isRecent = (other: string) =>
    other !== path && (fs.lstatSync(other, { throwIfNoEntry: false })?.mtimeMs ?? 0) >= startedAt - CLOCK_SLACK_MS;
  const recent = fs
    .readdirSync(folder)
    .map((name) => join(folder, name))
    .filter(isRecent);
  if (recent.length === 0) return [];
  const output = fs.readFileSync(path);
  return recent.filter((other) => fs.readFileSync(other).subarray(-output.length).equals(output));
}

export class SideFiles {
  readonly #gateway: Gateway;
  readonly #log = inDataFolder("log/opencode.log");
  readonly #logLines = new NewLogLines(this.#log);
  /** The files to clean, each with its call's start time. Other sessions' files in that folder may still be open. */
  readonly #outputs = new Map<string, number>();

  constructor(gateway: Gateway) {
    this.#gateway = gateway;
  }

  /** Notes a finished call's output file, if it is in OpenCode's folder. A tool can put any path in its metadata. */
  note({ metadata, time }: ToolState): void {
    const path = metadata?.outputPath;
    if (typeof path === "string" && dirname(path) === inDataFolder("tool-output")) this.#outputs.set(path, time.start);
  }

  /** Synchronous, so that it also works as the process exits. */
  clean(): void {
    const outputs = [...this.#outputs].flatMap(([path, start]) => [
      path,
      ...(orNothing(() => twinsOf(path, start)) ?? []),
    ]);
    this.#outputs.clear();
    atOnce(this.#gateway.cleanFiles([...new Set(outputs)]));
    atOnce(this.#gateway.cleanFiles([this.#log], this.#logLines));
  }

  endTurn(): void {
    this.clean();
    setTimeout(() => this.clean(), LOG_DELAY_MS).unref();
  }
}
