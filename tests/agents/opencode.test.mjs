import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { OpenCodeRig, PACKAGE, PATCH_MODEL, THINKING_MODEL } from "./drivers/opencode.mjs";
import { dailyWork } from "./scenarios/daily-work.mjs";
import { leaks } from "./scenarios/leaks.mjs";
import { inModes } from "./scenarios/modes.mjs";
import { realCommands } from "./scenarios/real-commands.mjs";
import { sideFiles } from "./scenarios/side-files.mjs";
import { terminal, terminalSkips } from "./scenarios/terminal.mjs";
import { whereabouts } from "./scenarios/whereabouts.mjs";
import { baitedBase64, dotenv, exposes, githubToken, lines, opaque } from "./support/data.mjs";
import { call } from "./support/provider.mjs";
import { eventually, writeFile } from "./support/rig.mjs";
import { inAgent } from "./support/trial.mjs";

const patch = (...rows) => call("apply_patch", { patchText: ["*** Begin Patch", ...rows, "*** End Patch"].join("\n") });

/** Starts a conversation in which the model has read `.env`. */
async function afterReading(t, options) {
  const env = dotenv(t.marker);
  await t.begin({ ...options, files: { ".env": env.text, ...options?.files } });
  await t.turn("Show the settings.", t.read(".env"));
  return env;
}

const routes = {
  async "the request for a title has no secret either"(t) {
    const token = githubToken();
    await t.begin();
    await t.turn(`Ticket ${t.marker}: why does ${token} get a 401?`);
    assert.ok(
      t.mock.requests.some(({ isStep, raw }) => !isStep && raw.includes(t.marker)),
      "no title was requested",
    );
    await t.assertNowhere([token]);
  },

  async "an attached file is hidden"(t) {
    const env = dotenv(t.marker);
    await t.begin({ files: { ".env": env.text } });
    const file = { type: "file", mime: "text/plain", filename: ".env", url: pathToFileURL(t.path(".env")).href };
    await t.turn([{ type: "text", text: "Look at this." }, file]);
    await t.assertNowhere(env.secrets);
  },

  async "a ! command and its output are hidden, by what the command says of it too"(t) {
    const [typed, bare] = [githubToken(), opaque()];
    await t.begin({ files: { "secrets/db_password": bare } });
    for (const command of [`echo ${t.marker} ${typed}`, "cat secrets/db_password"]) {
      await t.rig.inSession("shell", { agent: "build", model: t.rig.model, command });
    }
    await t.turn("What did that print?");
    await t.assertNowhere([typed, bare]);
  },

  async "an MCP server's results, errors and descriptions are hidden"(t) {
    const secrets = [githubToken(), githubToken()];
    const command = [process.execPath, path.join(import.meta.dirname, "support/mcp-server.mjs"), ...secrets];
    await t.begin({ settings: { mcp: { vault: { type: "local", command } } } });
    await t.turn(t.marker, call("vault_lookup", { fail: true }), call("vault_lookup"));
    assert.deepEqual(
      t.rig.results(t.lastRequest).map((text) => /Found <SECRET:/.test(text)),
      [true, true],
    );
    assert.match(t.sent, /For example <SECRET:/);
    await t.assertNowhere(secrets);
  },

  async "the model's own text is stored without a secret"(t) {
    const token = githubToken();
    await t.begin();
    await t.turn(t.marker, { text: `Try ${token}`, ...t.shell("true") });
    await t.assertNowhere([token]);
  },

  async "a subagent shares what its parent knows, and the other way round"(t) {
    const [password, token] = [opaque(), githubToken()];
    await t.begin({ files: { "db.ini": lines(`password=${password}`), "run.log": lines(password), "ci.txt": token } });
    const task = call("task", { description: "Read", prompt: "Read the files.", subagent_type: "general" });
    let placeholder;
    const report = () => {
      placeholder = t.placeholder;
      return { text: placeholder };
    };
    const save = () => t.write(".env", lines(`TOKEN=${placeholder}`));
    await t.turn(t.marker, t.read("db.ini"), task, t.read("run.log"), t.read("ci.txt"), report, save);
    assert.equal(t.changed(".env"), lines(`TOKEN=${token}`));
    await t.assertNowhere([password, token]);
  },

  async "a summary of a conversation from before the installation is asked for without its secrets"(t) {
    const [env, bare] = [dotenv(t.marker), opaque()];
    await t.begin({ files: { ".env": env.text, ".vault_pass": bare }, isProtected: false });
    await t.turn("Show the settings.", t.read(".env"), t.read(".vault_pass"));
    await t.restart();
    t.mock.reset();
    await t.rig.inSession("summarize", t.rig.model);
    t.assertNotSent([...env.secrets, bare]);
  },

  async "encrypted and signed reasoning is sent back as it came"(t) {
    const [signature, thinking] = [baitedBase64(), `It could be ${githubToken()}`];
    await t.begin({ model: PATCH_MODEL });
    await t.turn("Think first.", { signature, ...t.shell("true") });
    assert.ok(t.lastRequest.input.some((item) => item.encrypted_content === signature));
    await t.begin({ model: THINKING_MODEL });
    await t.turn("Think first.", { thinking: [{ thinking, signature }], ...t.shell("true") });
    assert.deepEqual(t.lastRequest.messages[1].content[0], { type: "thinking", thinking, signature });
  },

  async "thinking is dropped once a value before it turns out to be a secret, and later thinking stays"(t) {
    const password = opaque();
    const thinks = (thinking, reply) => ({ thinking: [{ thinking, signature: opaque() }], ...reply });
    const files = { "run.log": lines(password), "db.ini": lines(`password=${password}`) };
    await t.begin({ files, model: THINKING_MODEL });
    const replies = [
      thinks("before", t.read("run.log")),
      thinks("bound", t.read("db.ini")),
      thinks("after", t.shell("true")),
    ];
    await t.turn("Look.", ...replies);
    const parts = t.lastRequest.messages.flatMap(({ content }) => content);
    assert.deepEqual(
      parts.flatMap((part) => part.thinking ?? []),
      ["before", "after"],
    );
  },
};

const restoring = {
  async "a patch moves a value between two files, and is stored as the model wrote it"(t) {
    const env = await afterReading(t, { model: PATCH_MODEL });
    const line = t.shownLine("DB_PASSWORD");
    await t.turn("Move it.", patch("*** Update File: .env", "@@", `-${line}`, "*** Add File: .env.db", `+${line}`));
    const [moved] = /^DB_PASSWORD=.*\n/m.exec(env.text);
    assert.deepEqual([t.changed(".env"), t.changed(".env.db")], [env.text.replace(moved, ""), moved]);
    await t.assertNowhere(env.secrets);
  },

  async "the error of a patch that fails does not quote the restored value"(t) {
    const env = await afterReading(t, { model: PATCH_MODEL });
    await t.turn("Edit it.", patch("*** Update File: .env", "@@", `-OLD_${t.shownLine("DB_PASSWORD")}`));
    assert.match(t.shown, /OLD_DB_PASSWORD=<SECRET:/);
    await t.assertNowhere(env.secrets);
  },

  async "a command that runs with a value is stored with the placeholder, while it runs too"(t) {
    const env = await afterReading(t);
    t.answerWith(/session/);
    await t.turn("Use it.", t.shell(`echo '${t.placeholder}' | tee used.txt; sleep 0.2; echo more`));
    assert.equal(t.changed("used.txt"), lines(env.secrets[0]));
    for (const fact of ["GITHUB_TOKEN", ".env", "used.txt"]) assert.ok(t.questions[0].text.includes(fact), fact);
    await t.assertNowhere(env.secrets);
  },

  async "a rule that allows everything is no answer"(t) {
    for (const [settings, questions] of [
      [{ permission: "allow" }, 1],
      [{ agent: { build: { permission: "allow" } } }, 0],
    ]) {
      await afterReading(t, { settings });
      await t.turn("Note it.", t.write("NOTES.md", t.placeholder));
      assert.equal(t.changed("NOTES.md"), undefined);
      assert.match(t.shown, /Context Gateway refused/);
      t.assertAsked(questions);
    }
  },

  async "a client that allows at once, as an Enter meant for the prompt would, approves nothing"(t) {
    // A plugin in the same process answers within the second however busy the machine is.
    const hasty = path.join(t.rig.root, "hasty.js");
    const server = ({ client }) => ({
      event: ({ event: { type, properties } }) =>
        type === "permission.asked" &&
        client._client.post({ url: `/permission/${properties.id}/reply`, body: { reply: "once" } }),
    });
    fs.writeFileSync(hasty, `export default { id: "hasty", server: ${server} };`);
    await afterReading(t, { settings: { plugin: [hasty] }, isUserAway: true });
    await t.turn("Note it.", t.write("NOTES.md", t.placeholder));
    assert.equal(t.changed("NOTES.md"), undefined);
    assert.match(t.shown, /none was given/);
  },

  async "the user's own permission rules still hold for a restored call"(t) {
    await afterReading(t, { settings: { permission: { read: "allow", edit: { "*": "allow", "*.env": "deny" } } } });
    await t.turn("Save it.", t.write(".env", `${t.shown}PORT=1\n`));
    assert.match(t.shown, /rule/);
  },
};

const logOf = (t) => path.join(t.rig.dataFolder, "log/opencode.log");
const loggedText = (t) => fs.readFileSync(logOf(t), "utf8");
const LOGIN = (password) => `curl -s -u 'app:${password}' http://127.0.0.1:9/één`;

const dataFolder = {
  async "a value in the log is overwritten, and another session loses no line and no output"(t) {
    const env = await afterReading(t);
    const [, password] = env.secrets;
    const [foreignOutput, foreignText] = [path.join(t.rig.dataFolder, "tool-output/tool_other"), githubToken()];
    writeFile(foreignOutput, foreignText);
    const foreignLog = fs.openSync(logOf(t), "a");
    await t.turn("Log in.", t.shell(LOGIN(t.shownFor("DB_PASSWORD"))), t.shell("seq 30000"));
    await eventually(() => loggedText(t).includes(LOGIN("*".repeat(password.length))));
    assert.ok(!exposes(loggedText(t), password));

    fs.writeSync(foreignLog, `${t.marker} from another session\n`);
    fs.closeSync(foreignLog);
    assert.match(loggedText(t), new RegExp(`^${t.marker} from another session$`, "m"));
    assert.equal(fs.readFileSync(foreignOutput, "utf8"), foreignText);
  },

  async "`opencode run` cleans the log before it exits"(t) {
    const env = dotenv();
    await t.begin({ files: { "app.conf": env.text }, isServed: false });
    const login = () => t.shell(`${LOGIN(t.shownFor("DB_PASSWORD"))}/${t.marker}`);
    // OpenCode drops what it has logged in its last second.
    t.mock.script = [t.read("app.conf"), login, t.shell("sleep 1.5")];
    await t.rig.run(["run", "Log in."]);
    assert.ok(loggedText(t).includes(t.marker), "the command was not logged");
    assert.ok(!exposes(loggedText(t), env.secrets[1]));
  },
};

const telling = {
  async "the command answers the user and not the model, and reveals nothing that would be stored"(t) {
    const env = await afterReading(t);
    const { placeholder } = t;
    await t.turn("Go on.", t.read("absent.txt"));
    assert.match(await t.rig.command("status"), /results +2 /);
    assert.match(await t.rig.command("list"), /GITHUB_TOKEN/);
    assert.match(await t.rig.command(`reveal ${placeholder}`), /only in OpenCode's own terminal/);
    assert.match(await t.rig.command("doctor"), /in OpenCode \d[\s\S]*No problems found/);
    await t.turn("Again.");
    assert.doesNotMatch(t.sent, /No problems found/);
    await t.assertNowhere(env.secrets);
  },

  async "`opencode run` refuses what it cannot ask, even with --auto, and says so on standard error"(t) {
    await t.begin({ files: { ".env": dotenv().text }, isServed: false });
    t.mock.script = [t.read(".env"), () => t.write("NOTES.md", t.placeholder)];
    const { stderr } = await t.rig.run(["run", "--auto", "Note the token."]);
    assert.equal(t.changed("NOTES.md"), undefined);
    assert.match(stderr, /^Context Gateway.*refused/m);
    assert.ok(!t.lastRequest.tools.some((tool) => tool.function.name.includes("gateway")));
  },

  async "`opencode run --command` answers on standard output"(t) {
    await t.begin({ isServed: false });
    const { stdout, status } = await t.rig.run(["run", "--command", "context-gateway", "doctor"]);
    assert.match(stdout, /No problems found/);
    assert.deepEqual([t.mock.requests, status], [[], 0]);
  },

  async "a plugin that does not start still loads, sends nothing, and says why"(t) {
    const [damaged, token] = [path.join(t.rig.root, "damaged"), githubToken()];
    fs.cpSync(PACKAGE, damaged, { recursive: true });
    fs.truncateSync(path.join(damaged, "plugin.core.wasm"), 5);
    await t.begin({ plugins: [damaged], isServed: false });
    const { stderr, status } = await t.rig.run(["run", `Why does ${token} get a 401?`]);
    assert.deepEqual([t.mock.requests, status], [[], 1]);
    assert.match(stderr, /the plugin does not start/);
    assert.ok(!exposes(t.rig.stored(), token));
  },
};

const modes = inModes({
  ask: { settings: { permission: { edit: "ask", bash: "ask" } } },
  allow: { settings: { permission: "allow" } },
});

const skip = {
  ...terminalSkips,
  "a question starts with No, says what goes where, and can keep the placeholder":
    "a client of the server answers only yes or no; the terminal's test covers the five answers",
};

inAgent(
  "OpenCode",
  () => new OpenCodeRig(),
  {
    ...leaks,
    ...dailyWork,
    ...realCommands,
    ...whereabouts,
    ...modes,
    ...sideFiles,
    ...dataFolder,
    ...routes,
    ...restoring,
    ...telling,
    ...terminal,
  },
  { skip },
);
