// Claude Code's own permission check, and the vendor's review in auto mode, keep their force over a restored call.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { allow, ClaudeCodeRig } from "./drivers/claude-code.mjs";
import { shownEnv } from "./scenarios/leaks.mjs";
import { inModes } from "./scenarios/modes.mjs";
import { exposes, lines, opaque } from "./support/data.mjs";
import { call } from "./support/provider.mjs";
import { inAgent } from "./support/trial.mjs";

const MCP_SERVER = path.join(import.meta.dirname, "support/mcp-server.mjs");
const ADVICE = /In auto mode, an Edit with a placeholder/;

/** Starts a conversation in which the model has read `.env`, and gives one call of each kind that uses its password. */
async function afterReading(t, { files, password = opaque(), ...options } = {}) {
  const text = lines(`APP_NAME=${t.marker}`, `DB_PASSWORD=${password}`, "LOG_LEVEL=info");
  const script = lines('echo "$1" >> used.txt');
  const config = { firewall: { restore: "always" } };
  await t.begin({ files: { ".env": text, "use.sh": script, ...files }, config, takesAdvice: false, ...options });
  await t.turn("Show the settings.", t.read(".env"));
  const { placeholder } = t;
  return {
    text,
    password,
    placeholder,
    command: t.shell(`sh use.sh '${placeholder}'`),
    write: t.write(".env", `${shownEnv(t)}PORT=8080\n`),
    addLine: t.edit(".env", "LOG_LEVEL=info", `LOG_LEVEL=info\nTEST_PASSWORD=${placeholder}`),
    editSecret: t.edit(".env", `DB_PASSWORD=${placeholder}`, `DB_PASSWORD=${placeholder} # rotate`),
  };
}

const askedTools = (t) => t.rig.claude.permissionRequests.map(({ tool_name }) => tool_name);

const autoMode = {
  async "auto mode runs each call that is not flagged once, with its values"(t) {
    const { text, password, command, write, addLine } = await afterReading(t);
    assert.ok(t.lastRequest.safeguards, "no verdicts were asked for");
    await t.turn("Go on.", write, addLine, command);
    assert.equal(t.changed(".env"), `${text}TEST_PASSWORD=${password}\nPORT=8080\n`);
    assert.equal(t.changed("used.txt"), lines(password));
    assert.deepEqual(askedTools(t), []);
    await t.assertNowhere([password]);
  },

  async "a call that is flagged never runs, nor does a command with no verdict"(t) {
    const { password, command, write, addLine, editSecret } = await afterReading(t);
    // After three refusals in a row Claude Code asks the user.
    const harmless = () => t.write(`${opaque()}.txt`, "noted\n");
    const flagged = [command, write, addLine, editSecret].flatMap((reply) => [
      { ...reply, verdict: "flagged" },
      harmless(),
    ]);
    await t.turn("Go on.", ...flagged);
    assert.deepEqual(askedTools(t), []);
    await t.turn("Once more.", { ...command, verdict: "none" });
    assert.equal(t.changed("used.txt"), undefined);
    await t.assertNowhere([password]);
  },

  async "an Edit with a placeholder in old_string is refused with another way, of which the model was told"(t) {
    const { password, editSecret } = await afterReading(t);
    assert.match(JSON.stringify(t.mock.steps[0]), ADVICE);
    await t.turn("Annotate it.", ...Array(4).fill(editSecret));
    assert.match(t.shown, /Context Gateway refused.*old_string.*\bWrite\b/);
    assert.deepEqual(askedTools(t), []);
    await t.assertNowhere([password]);
  },

  async "a command that fails keeps its status and its output"(t) {
    const { password, placeholder } = await afterReading(t);
    await t.turn("Try it.", t.shell(`echo 'no login for ${placeholder}' >&2; exit 3`));
    assert.match(t.shown, new RegExp(`Exit code 3\\s+no login for ${placeholder}`));
    await t.assertNowhere([password]);
  },

  async "an MCP tool gets the value unless its call is flagged"(t) {
    const mcpServers = { vault: { command: process.execPath, args: [MCP_SERVER, "it", "this"], alwaysLoad: true } };
    const { password, placeholder } = await afterReading(t, { args: ["--mcp-config", JSON.stringify({ mcpServers })] });
    const lookup = call("mcp__vault__lookup", { record: placeholder });
    await t.turn("Look it up.", { ...lookup, verdict: "flagged" }, lookup);
    assert.match(t.shown, /\bit\b/);
    assert.equal(t.changed("recorded.txt"), lines(password));
    await t.assertNowhere([password]);
  },
};

const rules = {
  async "deny and ask rules hold for the call as it would run, in auto mode and past an allow rule"(t) {
    const password = opaque();
    const spelled = (script) => [`Bash(sh ${script} *${password.slice(0, 8)}*)`];
    const permissions = { allow: ["Bash(sh *)"], deny: spelled("denied.sh"), ask: spelled("asked.sh") };
    const files = { "denied.sh": "touch ran.txt", "asked.sh": "touch ran.txt" };
    for (const mode of [undefined, "manual"]) {
      const { placeholder } = await afterReading(t, { password, files, mode, settings: { permissions } });
      await t.turn("Go on.", t.shell(`sh denied.sh '${placeholder}'`));
      assert.match(t.shown, /a permission rule denies it/);
      await t.turn("Go on.", t.shell(`sh asked.sh '${placeholder}'`));
      assert.deepEqual(askedTools(t), ["Bash"]);
      assert.equal(t.changed("ran.txt"), undefined);
      await t.assertNowhere([password]);
    }
  },

  async "in manual mode each call is asked about, and an Edit of a secret's own line runs"(t) {
    const { text, password, command, write, addLine, editSecret } = await afterReading(t, { mode: "manual" });
    assert.doesNotMatch(t.sent, ADVICE);
    await t.turn("Go on.", command, write, addLine, editSecret);
    assert.deepEqual(askedTools(t), ["Bash", "Write", "Edit", "Edit"]);
    assert.deepEqual([t.changed(".env"), t.changed("used.txt")], [text, undefined]);
    t.rig.claude.permit = allow;
    await t.turn("Annotate it.", editSecret);
    assert.equal(t.changed(".env"), text.replace(password, "$& # rotate"));
    await t.assertNowhere([password]);
  },

  async '"don\'t ask again" saves the placeholder, and holds'(t) {
    const { password, placeholder } = await afterReading(t, { mode: "manual" });
    t.rig.claude.permit = (request) => ({ ...allow(request), updatedPermissions: request.permission_suggestions });
    const commands = [`sh use.sh '${placeholder}'`, `sh use.sh first && sh ./use.sh "${placeholder}"`].map(t.shell);
    await t.turn("Use it.", ...commands, ...commands);
    assert.equal(t.changed("used.txt"), lines(password, "first", password, password, "first", password));
    assert.deepEqual(askedTools(t), ["Bash", "Bash"]);
    const saved = t.changed(".claude/settings.local.json");
    assert.ok(saved.includes(placeholder), saved);
    assert.ok(!exposes(saved + JSON.stringify(t.rig.claude.permissionRequests), password));
  },

  async "a call that is changed as it is allowed does not run"(t) {
    const { placeholder, command, write } = await afterReading(t, { mode: "manual" });
    const changes = { Bash: { command: `sh use.sh changed '${placeholder}'` }, Write: { file_path: t.path("a.md") } };
    t.rig.claude.permit = ({ tool_name, input }) => allow({ input: { ...input, ...changes[tool_name] } });
    await t.turn("Go on.", command, write);
    for (const result of t.rig.results(t.lastRequest).slice(1)) assert.match(result, /changed its input/);
    assert.deepEqual([t.changed("used.txt"), t.changed("a.md")], [undefined, undefined]);
  },
};

const modes = {
  ...inModes({
    manual: { mode: "manual" },
    acceptEdits: { mode: "acceptEdits" },
    dontAsk: { mode: "dontAsk", settings: { permissions: { allow: ["Edit(./.env)", "Bash(curl *)"] } } },
    bypassPermissions: { mode: "bypassPermissions" },
  }),

  async "in plan mode, and in dontAsk with no rule, a call with a placeholder does not run unasked"(t) {
    for (const mode of ["plan", "dontAsk"]) {
      const { text, password, ...calls } = await afterReading(t, { mode });
      const unreviewed = [calls.command, calls.write, calls.addLine, calls.editSecret].map((reply) => ({
        ...reply,
        verdict: "none",
      }));
      await t.turn("Go on.", ...unreviewed);
      assert.deepEqual([t.changed(".env"), t.changed("used.txt")], [text, undefined]);
      await t.assertNowhere([password]);
    }
  },
};

const delegate = (options) =>
  call("Agent", {
    description: "Work",
    prompt: "Work.",
    subagent_type: "general-purpose",
    run_in_background: false,
    ...options,
  });

/** Starts in a repository with a commit, which a worktree needs. */
function inRepository(t, options) {
  const commit = "git -c user.name=a -c user.email=a@example.test commit -qm start";
  const prepare = () => execFileSync("sh", ["-c", commit], { cwd: t.rig.project, env: t.rig.env });
  return afterReading(t, { files: { ".gitignore": lines(".env", ".claude") }, prepare, ...options });
}

const inWorktree = (t, name) => fs.globSync(`.claude/worktrees/*/${name}`, { cwd: t.rig.project });

const subagents = {
  async "a subagent's command gets its value, and its `cd` does not move the main conversation"(t) {
    const { password, placeholder } = await afterReading(t, { files: { "api/a.txt": "a" } });
    const moving = t.shell(`cd api && sh ../use.sh '${placeholder}' # from there`);
    await t.turn("Delegate it.", delegate(), moving, t.rig.report("Done."), t.shell("pwd"));
    assert.equal(t.changed("api/used.txt"), lines(password));
    assert.equal(t.shownLine("/"), t.rig.project);
    await t.assertNowhere([password]);
  },

  async "a subagent can write a file that has changed since the main conversation read it, and that one cannot"(t) {
    const { text, password, write, addLine } = await afterReading(t);
    const work = [t.read(".env"), t.edit(".env", "LOG_LEVEL=info", "LOG_LEVEL=info\nPORT=81"), addLine];
    await t.turn("Delegate it.", delegate(), ...work, t.rig.report("Done."), write);
    assert.match(t.shown, /Read it again/);
    assert.equal(t.changed(".env"), `${text}TEST_PASSWORD=${password}\nPORT=81\n`);
    await t.turn("Do so.", t.read(".env"), () => {
      assert.match(t.shown, /PORT=81/);
      return write;
    });
    assert.equal(t.changed(".env"), `${text}PORT=8080\n`);
    await t.assertNowhere([password]);
  },

  async "the command of a subagent in a worktree runs there, and not in the main checkout"(t) {
    const { password, command } = await inRepository(t, { mode: "manual" });
    t.rig.claude.permit = allow;
    await t.turn("Delegate it.", delegate({ isolation: "worktree" }), command);
    assert.equal(t.changed("used.txt"), undefined);
    assert.deepEqual(
      inWorktree(t, "used.txt").map((file) => t.changed(file)),
      [lines(password)],
    );
    await t.assertNowhere([password]);
  },

  async "in auto mode that command is refused with another way, and the subagent writes only in its worktree"(t) {
    const { password, placeholder, command, write } = await inRepository(t);
    let refusal;
    const writeOwn = () => {
      refusal = t.shown;
      return t.write(path.join(inWorktree(t, "use.sh")[0], "../.env"), lines(`DB_PASSWORD=${placeholder}`));
    };
    await t.turn(
      "Delegate it.",
      delegate({ isolation: "worktree" }),
      command,
      writeOwn,
      t.read(".env"),
      write,
      t.shell("touch kept"),
      t.rig.report("Done."),
    );
    assert.match(refusal, /Context Gateway refused.*environment variable/);
    assert.deepEqual([t.changed("used.txt"), inWorktree(t, "used.txt")], [undefined, []]);
    assert.equal(t.changed(inWorktree(t, ".env")[0]), lines(`DB_PASSWORD=${password}`));
    await t.assertNowhere([password]);
  },
};

inAgent("Claude Code's permissions", () => new ClaudeCodeRig(), { ...autoMode, ...rules, ...modes, ...subagents });
