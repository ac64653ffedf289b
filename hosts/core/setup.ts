// The user's files and surroundings that a session is opened with: key, config, grants and environment.
import type { ConfigLayer, Instance, Session, Settings, Workplace } from "./contract.ts";
import { reasonOf } from "./errors.ts";
import { findRepository, isAbsolute, join, upwardsFrom } from "./places.ts";
import type { Port } from "./port.ts";
import { type Steps, wait } from "./steps.ts";

const PROJECT_CONFIG = ".context-gateway.jsonc";
const KEY_BYTES = 32;

/** One for the whole process, so that placeholders outlast a reload or a fork. */
let temporaryKey: Uint8Array | undefined;

const encode = (text: string): Uint8Array => new TextEncoder().encode(text);

function* newKey(port: Port): Steps<string> {
  const bytes = yield* wait(port.randomBytes(KEY_BYTES));
  return `${Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("")}\n`;
}

/** The start of a file, or nothing if there is none. Throws if it is no regular file. */
export function* readFile(port: Port, path: string, maxBytes: number): Steps<Uint8Array | undefined> {
  const entry = yield* wait(port.read(path, maxBytes));
  if (entry.tag === "folder") throw new Error("not a regular file");
  return entry.tag === "file" ? entry.val : undefined;
}

/** Read once, so that an instance which replaces another works as that one did. */
export class Setup {
  readonly #userConfigPath: string;
  readonly grantsPath: string;
  /** What went wrong with these files, in words for the user. */
  readonly problems: string[] = [];
  readonly #keyPath: string;
  readonly #port: Port;
  readonly #workplace: Workplace;
  readonly #configBytes: number;
  readonly #settings: Settings = { key: new Uint8Array(), config: [], environment: [] };

  private constructor(port: Port, workplace: Workplace, folder: string, configBytes: number) {
    this.#port = port;
    this.#workplace = workplace;
    this.#configBytes = configBytes;
    this.#keyPath = join(folder, "key");
    this.#userConfigPath = join(folder, "config.jsonc");
    this.grantsPath = join(folder, "grants.json");
  }

  static *read(
    port: Port,
    agent: Pick<Workplace, "agent" | "directory" | "offersChoices">,
    configBytes: number,
  ): Steps<Setup> {
    const environment = yield* wait(port.environment());
    const givenHome = yield* wait(port.home());
    const home = yield* wait(port.realPath(givenHome));
    const directory = yield* wait(port.realPath(agent.directory));
    const project = (yield* findRepository(port, directory)) ?? directory;
    const base = environment.XDG_CONFIG_HOME ?? "";
    const folder = join(isAbsolute(base) ? base : join(givenHome, ".config"), "context-gateway");
    temporaryKey ??= encode(yield* newKey(port));

    const setup = new Setup(port, { ...agent, directory, project, home, isLive: true }, folder, configBytes);
    const layers = [yield* setup.#readLayer("user", setup.#userConfigPath), yield* setup.#findProjectLayer()];
    setup.#settings.config = layers.filter((layer) => layer !== undefined);
    setup.#settings.key = yield* setup.#readKey();
    setup.#settings.environment = Object.entries(environment).map(([name, value]) => [name, value ?? ""]);
    return setup;
  }

  /** Nothing if the key is temporary. */
  get keyPath(): string | undefined {
    return this.#settings.key === temporaryKey ? undefined : this.#keyPath;
  }

  open(instance: Instance): Session {
    let session: Session;
    try {
      session = instance.gateway.Session.open(this.#settings);
    } catch (error) {
      if (!instance._util.isComponentError(error)) throw error;
      this.#settings.key = this.#fallBackOnTemporaryKey("does not hold 32 or more hex digits");
      session = instance.gateway.Session.open(this.#settings);
    }
    session.enter(this.#workplace);
    return session;
  }

  /** The user's config as it is on disk now. */
  *readUserConfig(): Steps<ConfigLayer> {
    const name = this.#userConfigPath;
    return (yield* this.#readLayer("user", name)) ?? { source: "user", name, contents: new Uint8Array() };
  }

  /** Holds for later instances even if it cannot be written, which throws. */
  *saveUserConfig(text: string): Steps<void> {
    const name = this.#userConfigPath;
    const others = this.#settings.config.filter((layer) => layer.source !== "user");
    this.#settings.config = [{ source: "user", name, contents: encode(text) }, ...others];
    try {
      // One that cannot be read was taken for empty, and must not be replaced.
      yield* readFile(this.#port, name, 1);
      yield* wait(this.#port.replace(name, text));
    } catch (error) {
      throw new Error(`that holds for this session only: ${name} cannot be written (${reasonOf(error)})`);
    }
  }

  *#readLayer(source: ConfigLayer["source"], name: string): Steps<ConfigLayer | undefined> {
    try {
      const contents = yield* readFile(this.#port, name, this.#configBytes + 1);
      return contents && { source, name, contents };
    } catch (error) {
      this.problems.push(`${name} cannot be read (${reasonOf(error)}), so it is ignored.`);
      return undefined;
    }
  }

  *#findProjectLayer(): Steps<ConfigLayer | undefined> {
    for (const folder of upwardsFrom(this.#workplace.directory)) {
      const layer = yield* this.#readLayer("project", join(folder, PROJECT_CONFIG));
      if (layer) return layer;
    }
    return undefined;
  }

  *#readKey(): Steps<Uint8Array> {
    const read = () => readFile(this.#port, this.#keyPath, this.#configBytes);
    try {
      const existing = yield* read();
      if (existing) return existing;
      yield* wait(this.#port.createPrivate(this.#keyPath, yield* newKey(this.#port)));
      return (yield* read()) ?? this.#fallBackOnTemporaryKey("has vanished");
    } catch (error) {
      return this.#fallBackOnTemporaryKey(`can be neither read nor made (${reasonOf(error)})`);
    }
  }

  #fallBackOnTemporaryKey(reason: string): Uint8Array {
    this.problems.push(
      `${this.#keyPath} ${reason}. A temporary key is in use: secrets are hidden, but placeholders will change when the agent restarts.`,
    );
    return temporaryKey as Uint8Array;
  }
}
