// What an instance must learn before its answers are complete: the history, and the files that it asks for.
import type { Entry, Session, WantedFile } from "./contract.ts";
import type { Plugin } from "./plugin.ts";
import type { Port } from "./port.ts";
import { type Awaitable, run, type Steps, wait } from "./steps.ts";

/** An instance that is lost while it learns is replaced and taught again, without what it failed on. */
const MAX_ATTEMPTS = 3;

export class Learning {
  readonly #plugin: Plugin;
  readonly #port: Port;
  readonly #history: () => Iterable<object>;
  /** The entries and paths on which the plugin has failed. */
  readonly #harmful = new Set<string>();
  #taughtGeneration: number | undefined;
  #reading: Awaitable<void> | undefined;

  constructor(plugin: Plugin, port: Port, history: () => Iterable<object>) {
    this.#plugin = plugin;
    this.#port = port;
    this.#history = history;
  }

  /** The order matters: a value keeps the kind that it had first. */
  recall(session: Session): void {
    for (const entry of this.#entries()) session.recall(entry);
  }

  /** For entries that the running instance has not seen. */
  add(entries: object[]): void {
    const texts = entries.map((entry) => this.#plugin.toJson(entry));
    this.#plugin.callOnEach(texts, (session, text) => session.recall(text));
    this.#teach(texts);
  }

  /** Throws if the plugin does not start. */
  *catchUp(): Steps<void> {
    for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
      // A file is named only once, so a check must also wait for those that another one is reading.
      while (this.#reading) yield* wait(this.#reading);
      const { generation } = this.#plugin;
      if (this.#taughtGeneration !== generation) this.#teach(this.#entries());
      this.#taughtGeneration = generation;
      const reading = run(this.#readWantedFiles());
      if (reading) {
        this.#reading = reading.finally(() => {
          this.#reading = undefined;
        });
        yield* wait(this.#reading);
      }
      if (this.#plugin.generation === generation) return;
    }
  }

  /**
   * Some secrets have no placeholder in the log: those in the model's arguments, and those stored with no hygiene or
   * before the package was installed. No request shows them to the plugin once they have been compacted away.
   */
  #teach(entries: string[]): void {
    const plugin = this.#plugin;
    const harmless = entries.filter((entry) => !this.#harmful.has(entry));
    const failed = plugin.callOnEach(harmless, (session, entry) =>
      plugin.note(session.redactRecord(entry, "provider").findings),
    );
    for (const index of failed) this.#harmful.add(harmless[index] as string);
  }

  #entries(): string[] {
    return Array.from(this.#history(), (entry) => this.#plugin.toJson(entry));
  }

  *#readWantedFiles(): Steps<void> {
    const plugin = this.#plugin;
    const { generation } = plugin;
    for (;;) {
      const wanted = plugin.peek((session) => session.wantedFiles()).filter(({ path }) => !this.#harmful.has(path));
      if (wanted.length === 0) return;
      for (const file of wanted) {
        const entry = yield* this.#read(file);
        if (plugin.generation !== generation) return;
        const { failures } = plugin;
        plugin.attempt((session) => session.learnFile(file.path, entry), file.maxBytes);
        if (plugin.failures > failures) this.#harmful.add(file.path);
      }
    }
  }

  *#read({ path, maxBytes }: WantedFile): Steps<Entry> {
    try {
      return yield* wait(this.#port.read(path, maxBytes));
    } catch {
      return { tag: "absent" };
    }
  }
}
