// All that the core needs from the platform. Paths are absolute.
import type { Answer, Exit, GitRun, Instance } from "./contract.ts";
import type { Awaitable } from "./steps.ts";

/** Work was stopped for a reason that need not lie in its input, such as a busy machine. It is simply tried again. */
export class Interrupted extends Error {}

export type Entry = Extract<Answer, { tag: "bytes" | "names" | "nothing" }>;

export interface Port {
  /** A fresh instance of the component. See `component.ts`. */
  instantiate(): Awaitable<Instance>;
  /**
   * Stops work that has used this much processor time, by throwing. It may throw `Interrupted` sooner. Where nothing can
   * stop WebAssembly this is left out, and the plugin's linear time is the only guard.
   */
  withTimeLimit?<Result>(work: () => Result, milliseconds: number): Result;
  environment(): Awaitable<Record<string, string | undefined>>;
  home(): Awaitable<string>;
  randomBytes(count: number): Awaitable<Uint8Array>;
  /** As `need.read` in the WIT. Throws for what is neither a file nor a folder. */
  read(path: string, maxBytes: number): Awaitable<Entry>;
  /** With every link resolved, also where the path or a link's target does not exist. */
  realPath(path: string): Awaitable<string>;
  /** Throws if git is missing, or runs out of time. */
  git(run: GitRun): Awaitable<Exit>;
  /** Creates a file with mode 600, and its folder. If another process gets there first, that one's file stays. */
  createPrivate(path: string, contents: Uint8Array): Awaitable<void>;
  /** Replaces a file in one step, keeping its mode and any link to it. A new one gets mode 600. */
  replace(path: string, contents: Uint8Array): Awaitable<void>;
  /** Deletes a file, if there is one. */
  remove(path: string): Awaitable<void>;
}
