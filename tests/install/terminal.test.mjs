// A new user's first session: the release archive, a home with no settings, and Claude Code's terminal. Needs `make dist`.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { ClaudeCodeRig } from "../agents/drivers/claude-code.mjs";
import { authorizationsDuring } from "../agents/scenarios/daily-work.mjs";
import { annotatePassword } from "../agents/scenarios/leaks.mjs";
import { dotenv } from "../agents/support/data.mjs";
import { ROOT } from "../agents/support/rig.mjs";
import { inTerminal, withoutTerminal } from "../agents/support/terminal.mjs";
import { inAgent } from "../agents/support/trial.mjs";

const [ARCHIVE] = fs.globSync(path.join(ROOT, "dist/context-gateway-[0-9]*.tar.gz"));

function install(rig) {
  const release = rig.folder("release");
  const run = (program, ...args) => execFileSync(program, args, { cwd: rig.project, env: rig.env });
  run("tar", "-xzf", ARCHIVE, "-C", release, "--strip-components=1");
  run(path.join(release, "context-gateway"), "install");
  fs.rmSync(release, { recursive: true });
}

const NAME = "with no settings, it reads .env, edits it and calls a local server with its password";

async function firstSession(t) {
  const env = dotenv(t.marker);
  const [, password] = env.secrets;
  await t.begin({ files: { ".env": env.text }, prepare: () => install(t.rig), isServed: false });
  t.rig.terminalCommand = [path.join(t.rig.bin, "claude")];

  const headers = await authorizationsDuring((port) => {
    let placeholder;
    const edit = () => {
      placeholder = t.shownFor("DB_PASSWORD");
      return annotatePassword(t)();
    };
    const login = () => t.shell(`curl -s -u 'app:${placeholder}' http://127.0.0.1:${port}/ping`);
    t.mock.script = [t.read(".env"), edit, login, { text: "The server is up." }];
    return inTerminal(t, async (screen) => {
      await screen.shows(/auto mode on/);
      await screen.enter("Annotate the password, then log in.");
      await screen.shows(/The server is up[\s\S]*gateway: 3 secrets hidden/);
    });
  });
  assert.equal(t.changed(".env"), env.text.replace(password, "$& # rotate"));
  assert.deepEqual(headers, [`Basic ${btoa(`app:${password}`)}`]);
  await t.assertNowhere(env.secrets);
}

inAgent(
  "Claude Code's terminal, installed from the release",
  () => new ClaudeCodeRig({ hasCommand: false }),
  { [NAME]: firstSession },
  { skip: { [NAME]: withoutTerminal } },
);
