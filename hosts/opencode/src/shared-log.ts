// OpenCode's `log/opencode.log`, which has each shell command as it ran.
//
// Every running OpenCode appends to this one file and keeps it open, so replacing or shortening it would lose their
// lines. Each secret is overwritten where it stands, with as many asterisks as it has bytes.
import * as fs from "node:fs";
import { orNothing } from "../../core/errors.ts";
import type { FileAccess } from "../../core/gateway.ts";
import type { Entry } from "../../core/port.ts";

const PLACEHOLDER = /<SECRET:[^<>\s]+>/;

/** One character for each byte, so that an index is an offset. */
const asLatin1 = (bytes: Uint8Array): string => Buffer.from(bytes).toString("latin1");

/** The spans of `raw` that became placeholders, found by aligning the unchanged text between them. */
function* secretSpans(raw: string, redacted: string): Generator<{ start: number; end: number }> {
  const [first = "", ...rest] = redacted.split(PLACEHOLDER);
  let start = first.length;
  for (const [index, kept] of rest.entries()) {
    const end = index === rest.length - 1 ? raw.length - kept.length : raw.indexOf(kept, start + 1);
    if (end < start) throw new Error("more than its secrets would change");
    yield { start, end };
    start = end + kept.length;
  }
}

function withFile<Result>(path: string, mode: number, use: (descriptor: number) => Result): Result {
  const descriptor = fs.openSync(path, mode | fs.constants.O_NOFOLLOW | fs.constants.O_NONBLOCK);
  try {
    return use(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}

const sizeOf = (path: string): number => orNothing(() => fs.statSync(path).size) ?? 0;

/** Reads the lines added since the last read, or at first since construction, and masks secrets in them. */
export class NewLogLines implements FileAccess {
  #offset: number;
  #lines: Uint8Array = new Uint8Array();

  constructor(path: string) {
    this.#offset = sizeOf(path);
  }

  read(path: string, maxBytes: number): Entry {
    const size = sizeOf(path);
    const end = this.#offset + this.#lines.length;
    // The user may have emptied it.
    this.#offset = size < end ? 0 : end;
    const added = Buffer.alloc(Math.min(size - this.#offset, maxBytes));
    if (added.length > 0) {
      withFile(path, fs.constants.O_RDONLY, (file) => fs.readSync(file, added, { position: this.#offset }));
    }
    this.#lines = added.subarray(0, added.lastIndexOf("\n") + 1);
    return { tag: "bytes", val: this.#lines };
  }

  replace(path: string, redacted: Uint8Array): void {
    const spans = [...secretSpans(asLatin1(this.#lines), asLatin1(redacted))];
    withFile(path, fs.constants.O_WRONLY, (file) => {
      for (const { start, end } of spans) fs.writeSync(file, "*".repeat(end - start), this.#offset + start);
    });
  }
}
