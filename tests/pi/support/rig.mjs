// A scratch home, a mock provider, and an offline Pi that sees none of the caller's environment but PATH.
import { execFile } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { promisify } from "node:util";
import { opaque } from "./data.mjs";
import { PiProcess } from "./pi-process.mjs";
import { MockProvider } from "./provider.mjs";

export const ROOT = path.join(import.meta.dirname, "../../..");
export const PACKAGE = path.join(ROOT, "dist/pi");

/** The newest and the oldest supported Pi. */
export const PI_VERSIONS = ["@earendil-works/pi-coding-agent", "pi-oldest"].map((name, index) => {
  const folder = path.join(ROOT, "node_modules", name);
  const { version, bin } = JSON.parse(fs.readFileSync(path.join(folder, "package.json")));
  return { version, cli: path.join(folder, bin.pi), isNewest: index === 0 };
});

export function writeFile(file, contents) {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, contents);
}

export class Rig {
  mock = new MockProvider();
  envSecret = opaque();

  constructor({ cli, isNewest }, args = []) {
    this.cli = cli;
    this.isNewest = isNewest;
    this.root = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "context-gateway-")));
    for (const name of ["home", "agent", "sessions", "project", "tmp"]) {
      this[name] = path.join(this.root, name);
      fs.mkdirSync(this[name]);
    }
    this.configFolder = path.join(this.home, ".config/context-gateway");
    this.args = ["--provider", "completions", "--model", "mock", "--session-dir", this.sessions, ...args];
    this.env = {
      PATH: process.env.PATH,
      HOME: this.home,
      TMPDIR: this.tmp,
      PI_CODING_AGENT_DIR: this.agent,
      PI_OFFLINE: "1",
      PI_SKIP_VERSION_CHECK: "1",
      PI_TELEMETRY: "0",
      DEPLOY_API_TOKEN: this.envSecret,
    };
  }

  async start() {
    await this.mock.start();
    writeFile(path.join(this.agent, "models.json"), JSON.stringify(this.mock.models));
    this.saveSettings();
  }

  saveSettings(settings = {}) {
    const defaults = {
      enableInstallTelemetry: false,
      enableAnalytics: false,
      cacheWarming: "off",
      retry: { enabled: false },
      compaction: { enabled: false, keepRecentTokens: 50 },
    };
    writeFile(path.join(this.agent, "settings.json"), JSON.stringify({ ...defaults, ...settings }));
  }

  /** Replaces the Pi process with a new one. */
  async launch(...extraArgs) {
    await this.pi?.stop();
    const earlierErrors = this.pi?.errors ?? [];
    this.pi = new PiProcess(this.cli, [...this.args, ...extraArgs], { cwd: this.project, env: this.env });
    this.pi.errors.push(...earlierErrors);
    await this.pi.send("get_state");
  }

  /** Runs Pi once, with no user. Rejects if it fails. */
  run(args, env = {}) {
    const running = promisify(execFile)(process.execPath, [this.cli, ...args], {
      cwd: this.project,
      env: { ...this.env, ...env },
    });
    running.child.stdin.end();
    return running;
  }

  async stop() {
    await this.pi?.stop();
    this.mock.stop();
    fs.rmSync(this.root, { recursive: true, force: true });
  }
}
