// A child process that answers each call with a line.
import type { Engine } from "./engine.ts";

/** Claude Code sends at most 4 MiB at once, and a UTF-16 unit takes up to three bytes. */
const SEND_CHARACTERS = 1 << 20;

export interface Child {
  readLine(): Promise<string>;
  /** One exchange at a time, in the order of the calls. Rejects once the child has gone. */
  exchange(lines: string[]): Promise<string>;
  close(): void;
}

async function send($: Engine, token: unknown, text: string): Promise<void> {
  for (let start = 0; start < text.length; ) {
    const limit = start + SEND_CHARACTERS;
    const splitsPair = (text.codePointAt(limit - 1) ?? 0) > 0xffff;
    const end = splitsPair ? limit - 1 : limit;
    await $.process.send({ token, text: text.slice(start, end) });
    start = end;
  }
}

/** The child writes nothing unasked, so a line always ends where a piece does. */
async function readLine($: Engine, token: unknown): Promise<string> {
  for (let line = ""; ; ) {
    const piece = await $.process.read({ token });
    if ("exit" in piece) throw new Error("its process has ended");
    if (piece.stream !== "stdout") continue;
    line += piece.text;
    if (piece.text.endsWith("\n")) return line;
  }
}

export async function startChild($: Engine, argv: string[]): Promise<Child> {
  const { token } = await $.process.open({ argv });
  let latest = Promise.resolve("");
  return {
    readLine: () => readLine($, token),
    exchange(lines) {
      latest = latest.then(() => send($, token, [...lines, ""].join("\n"))).then(() => readLine($, token));
      return latest;
    },
    close: () => void $.process.close({ token }).catch(() => {}),
  };
}
