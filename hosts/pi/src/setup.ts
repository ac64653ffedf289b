// Finds the key, the config files and the environment that a session is opened with.
import { randomBytes } from "node:crypto";
import { homedir } from "node:os";
import { dirname, isAbsolute, join } from "node:path";
import type { ConfigLayer, Instance, Session, Settings } from "./contract.ts";
import { createPrivate, readStart, reasonOf, replace } from "./files.ts";

const PROJECT_CONFIG = ".context-gateway.jsonc";

const newKey = (): string => `${randomBytes(32).toString("hex")}\n`;

/** One for the whole process, so that placeholders outlast a reload or a fork. */
const temporaryKey = Buffer.from(newKey());

function configFolder(): string {
  const base = process.env.XDG_CONFIG_HOME;
  return join(base && isAbsolute(base) ? base : join(homedir(), ".config"), "context-gateway");
}

export class Setup {
  readonly keyPath = join(configFolder(), "key");
  readonly userConfigPath = join(configFolder(), "config.jsonc");
  /** What went wrong with these files, in words for the user. */
  readonly problems: string[] = [];
  readonly #cwd: string;
  /** Read once, so that an instance which replaces another works as that one did. */
  #settings: Settings | undefined;

  constructor(cwd: string) {
    this.#cwd = cwd;
  }

  get configPaths(): string[] {
    return this.#settings?.config.map((layer) => layer.name) ?? [];
  }

  get keyIsTemporary(): boolean {
    return this.#settings?.key === temporaryKey;
  }

  open(instance: Instance): Session {
    this.#settings ??= this.#read(instance.about.describe().limits.configBytes);
    try {
      return instance.gateway.Session.open(this.#settings);
    } catch (error) {
      if (!instance._util.isComponentError(error)) throw error;
      this.#settings.key = this.#fallBackOnTemporaryKey("does not hold 32 or more hex digits");
      return instance.gateway.Session.open(this.#settings);
    }
  }

  /** The user's config as it is on disk now. */
  readUserConfig(limit: number): ConfigLayer {
    const contents = readStart(this.userConfigPath, limit + 1) ?? Buffer.alloc(0);
    return { source: "user", name: this.userConfigPath, contents };
  }

  /** Holds for later instances even if it cannot be written. */
  saveUserConfig(text: string): void {
    if (this.#settings) {
      const others = this.#settings.config.filter((layer) => layer.source !== "user");
      this.#settings.config = [{ source: "user", name: this.userConfigPath, contents: Buffer.from(text) }, ...others];
    }
    replace(this.userConfigPath, text);
  }

  #read(limit: number): Settings {
    const config = [this.#readLayer("user", this.userConfigPath, limit), this.#findProjectLayer(this.#cwd, limit)];
    return {
      key: this.#readKey(limit),
      config: config.filter((layer) => layer !== undefined),
      environment: Object.entries(process.env).map(([name, value]) => [name, value ?? ""]),
    };
  }

  #readLayer(source: ConfigLayer["source"], name: string, limit: number): ConfigLayer | undefined {
    try {
      const contents = readStart(name, limit + 1);
      return contents && { source, name, contents };
    } catch (error) {
      this.problems.push(`${name} cannot be read (${reasonOf(error)}), so it is ignored.`);
      return undefined;
    }
  }

  #findProjectLayer(folder: string, limit: number): ConfigLayer | undefined {
    const layer = this.#readLayer("project", join(folder, PROJECT_CONFIG), limit);
    return layer ?? (dirname(folder) === folder ? undefined : this.#findProjectLayer(dirname(folder), limit));
  }

  #readKey(limit: number): Uint8Array {
    try {
      const existing = readStart(this.keyPath, limit);
      if (existing) return existing;
      createPrivate(this.keyPath, newKey());
      return readStart(this.keyPath, limit) ?? this.#fallBackOnTemporaryKey("has vanished");
    } catch (error) {
      return this.#fallBackOnTemporaryKey(`can be neither read nor made (${reasonOf(error)})`);
    }
  }

  #fallBackOnTemporaryKey(reason: string): Uint8Array {
    this.problems.push(
      `${this.keyPath} ${reason}. A temporary key is in use: secrets are hidden, but placeholders will change when Pi restarts.`,
    );
    return temporaryKey;
  }
}
