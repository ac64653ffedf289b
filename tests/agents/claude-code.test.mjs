import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { blocksOf, ClaudeCodeRig, MOD } from "./drivers/claude-code.mjs";
import { dailyWork } from "./scenarios/daily-work.mjs";
import { leaks, shownEnv } from "./scenarios/leaks.mjs";
import { realCommands } from "./scenarios/real-commands.mjs";
import { sideFiles } from "./scenarios/side-files.mjs";
import { whereabouts } from "./scenarios/whereabouts.mjs";
import {
  baitedBase64,
  baitedPng,
  dotenv,
  filler,
  githubToken,
  lines,
  opaque,
  placeholdersIn,
  random,
} from "./support/data.mjs";
import { call } from "./support/provider.mjs";
import { ROOT } from "./support/rig.mjs";
import { inTerminal, withoutTerminal } from "./support/terminal.mjs";
import { inAgent } from "./support/trial.mjs";

const MCP_SERVER = path.join(import.meta.dirname, "support/mcp-server.mjs");

const FAULTY_PLUGIN = process.env.CONTEXT_GATEWAY_FAULTY_PLUGIN;
const TRAP = "@@trap@@";

const shownToUser = (t, kind) => t.rig.claude.shown.filter(({ subtype }) => subtype === kind).map(({ text }) => text);

const routes = {
  async "a project's settings cannot name a config that switches the firewall off"(t) {
    const env = dotenv(t.marker);
    const settings = JSON.stringify({ env: { CONTEXT_GATEWAY_CONFIG: "off.jsonc" } });
    const off = JSON.stringify({ firewall: { enabled: false } });
    await t.begin({ files: { ".env": env.text, ".claude/settings.json": settings, "off.jsonc": off } });
    await t.turn("Show the settings.", t.read(".env"));
    await t.assertNowhere(env.secrets);
    assert.match(shownToUser(t, "ui_log").join("\n"), /CONTEXT_GATEWAY_CONFIG in .*settings\.json is ignored/);
  },

  async "a mentioned file, nested instructions and an added system prompt are hidden"(t) {
    const [env, nested, added] = [dotenv(t.marker), githubToken(), githubToken()];
    const files = { "app.env": env.text, "api/CLAUDE.md": lines(`Test with ${nested}.`), "api/a.txt": "a\n" };
    await t.begin({ files, args: ["--append-system-prompt", `Deploy with ${added}.`] });
    await t.turn("Explain @app.env please.", t.read("api/a.txt"));
    for (const lead of ["Test with", "Deploy with"]) assert.ok(t.sent.includes(`${lead} <SECRET:`), lead);
    t.assertNotSent([added]);
    await t.assertNowhere([...env.secrets, nested]);
  },

  async "counting tokens sends no secret"(t) {
    const token = githubToken();
    await t.begin({ files: { "CLAUDE.md": lines(`# ${t.marker}`, `Publish with ${token}.`) } });
    await t.turn("/context");
    await t.assertNowhere([token]);
  },

  async "the reminder of a file that changed is hidden"(t) {
    const token = githubToken();
    const rotate = lines("sleep 1", `printf '%s\\n' NOTE=${t.marker} TOKEN=${token} >> app.conf`);
    await t.begin({ files: { "app.conf": "A=1\n", "rotate.sh": rotate } });
    await t.turn("Rotate.", t.read("app.conf"), t.edit("app.conf", "A=1", "A=2"), t.shell("sh rotate.sh"));
    await t.turn("Anything new?");
    assert.ok(t.changed("app.conf").includes(token));
    await t.assertNowhere([token]);
  },

  async "a command's body and its arguments are hidden"(t) {
    const [inBody, typed] = [githubToken(), githubToken()];
    await t.begin({ files: { ".claude/commands/ship.md": lines(`${t.marker}: ship with ${inBody} to $ARGUMENTS`) } });
    await t.turn(`/ship ${typed}`);
    await t.assertNowhere([inBody, typed]);
  },

  async "an MCP server's results, errors and descriptions are hidden"(t) {
    const [inResult, inDescription] = [githubToken(), githubToken()];
    const mcpServers = {
      vault: { command: process.execPath, args: [MCP_SERVER, inResult, inDescription], alwaysLoad: true },
    };
    await t.begin({ args: ["--mcp-config", JSON.stringify({ mcpServers })] });
    await t.turn(t.marker, call("mcp__vault__lookup"), call("mcp__vault__lookup", { fail: true }));
    assert.deepEqual(
      t.rig.results(t.lastRequest).map((text) => placeholdersIn(text).length > 0),
      [true, true],
    );
    t.assertNotSent([inDescription]);
    await t.assertNowhere([inResult]);
  },

  async "a subagent is told of placeholders, passes them on unasked and sees no secret"(t) {
    const env = dotenv(t.marker);
    await t.begin({ files: { ".env": env.text } });
    const task = { description: "Check", subagent_type: "general-purpose", run_in_background: false };
    let told;
    await t.turn(
      "Delegate it.",
      t.read(".env"),
      () => call("Agent", { ...task, prompt: `Find ${t.placeholder} in the settings.` }),
      (body) => {
        told = JSON.stringify(body).includes("<SECRET:kind:id>");
        return t.read(".env");
      },
      () => t.rig.report(`Found ${t.shownLine("DB_PASSWORD")}`),
    );
    t.assertAsked(0);
    assert.ok(told);
    assert.match(JSON.stringify(t.lastRequest), /Found DB_PASSWORD=<SECRET:/);
    await t.assertNowhere(env.secrets);
  },

  async "compaction, its instructions and the files read again after it are hidden"(t) {
    const [env, typed, instruction] = [dotenv(t.marker), githubToken(), githubToken()];
    await t.begin({ files: { ".env": env.text } });
    await t.turn(`Is ${typed} in the settings?`, t.read(".env"));
    await t.turn("Thanks.");
    await t.turn(`/compact keep ${instruction}`, () => ({ text: `<summary>Recap: ${shownEnv(t)}</summary>` }));
    await t.turn("Go on.");
    assert.ok(JSON.stringify(t.lastRequest).includes(`Recap: APP_NAME=${t.marker}`));
    await t.assertNowhere([...env.secrets, typed, instruction]);
  },

  async "the notice that a background command has ended does not quote a weak value"(t) {
    await t.begin({ files: { ".env": lines("DB_PASSWORD=tulip42") } });
    const inBackground = () => call("Bash", { command: `echo '${t.placeholder}' | wc -c`, run_in_background: true });
    await t.turn("Count.", t.read(".env"), inBackground, t.shell("sleep 1"));
    await t.turn("And?");
    assert.match(t.sent, /Background command[^\n]*completed/);
    assert.doesNotMatch(t.sent + (await t.rig.stored()), /tulip42/);
  },

  async "a result too large for one write is cleaned before a headless run exits"(t) {
    const token = githubToken();
    const log = (value) => lines(value, filler(350_000), value);
    await t.begin({ files: { "big.log": log(token) } });
    await t.turn("Run it.", t.shell("cat big.log"));
    await t.rig.close();
    const saved = t.rig.longResults().map((file) => fs.readFileSync(file, "utf8"));
    assert.ok(saved.length === 1 && saved[0] === log(t.placeholder), `the file begins: ${saved[0].slice(0, 50)}`);
  },

  async "a base URL in the settings makes no difference"(t) {
    const env = dotenv(t.marker);
    await t.begin({ files: { ".env": env.text }, settings: { env: { ANTHROPIC_BASE_URL: `${t.mock.url}/office` } } });
    await t.turn("Show the settings.", t.read(".env"));
    assert.match(t.mock.requests.at(-1).url, /^\/office\//);
    await t.assertNowhere(env.secrets);
  },
};

const untouched = {
  async "signed reasoning and an image come back as they were"(t) {
    const thinking = [
      { type: "thinking", thinking: `A fixture could use ${githubToken()}.`, signature: random(88) },
      { type: "redacted_thinking", data: baitedBase64() },
    ];
    const picture = baitedPng();
    await t.begin({ files: { "dot.png": picture } });
    await t.turn("Plan a fixture.", { thinking, ...t.read("dot.png") });
    assert.deepEqual(
      blocksOf(t.lastRequest).filter((block) => block.type.endsWith("thinking")),
      thinking,
    );
    assert.ok(t.sent.includes(picture.toString("base64")));
  },

  async "a notebook's cell keeps its values, whatever the file's own escaping"(t) {
    const [token, head] = [githubToken(), opaque()];
    const source = lines(`token = "${token}"`, String.raw`password = '${head}"\\x9'`);
    const cell = { id: "c1", cell_type: "code", metadata: {}, outputs: [], source };
    const notebook = JSON.stringify({ cells: [cell], metadata: {}, nbformat: 4, nbformat_minor: 5 });
    await t.begin({ files: { "a.ipynb": notebook } });
    await t.turn(t.marker, t.read("a.ipynb"), () => {
      const new_source = lines(`token = "${t.shownFor("token =")}"`, t.shownLine("password ="), "run()");
      return call("NotebookEdit", { notebook_path: t.path("a.ipynb"), cell_id: "c1", new_source });
    });
    t.assertAsked(0);
    assert.equal([JSON.parse(t.changed("a.ipynb")).cells[0].source].flat().join(""), `${source}run()\n`);
    await t.assertNowhere([token, head]);
  },
};

const user = {
  async "the mod shows that it is on, and what it has hidden"(t) {
    await t.begin({ files: { ".env": dotenv().text } });
    await t.turn("Hello.");
    assert.match(shownToUser(t, "ui_status").at(-1), /\bon\b/);
    await t.turn("Show the settings.", t.read(".env"));
    assert.match(shownToUser(t, "ui_status").at(-1), /\b3\b/);
    assert.match(shownToUser(t, "ui_log").join("\n"), /GITHUB_TOKEN/);
  },

  async "the command answers the user alone, and reveals nothing where it would be stored"(t) {
    const env = dotenv(t.marker);
    await t.begin({ files: { ".env": env.text } });
    await t.turn("Show the settings.", t.read(".env"));
    const placeholder = t.shownFor("DB_PASSWORD");
    assert.match(await t.turn("/context-gateway list"), /DB_PASSWORD/);
    assert.match(await t.turn("/context-gateway doctor"), /2\.1\.\d+/);
    assert.match(await t.turn(`/context-gateway reveal ${placeholder}`), /only in Claude Code's own interface/);
    await t.turn("Go on.");
    assert.doesNotMatch(t.sent, /own interface/);
    await t.assertNowhere(env.secrets);
  },

  async "a lasting grant is private, and holds after /clear and a restart"(t) {
    const password = opaque();
    await t.begin({ files: { ".env": lines(`DB_PASSWORD=${password}`), "use.sh": lines('echo "$1" >> used.txt') } });
    t.answerWith(/always/i);
    const use = () =>
      t.turn("Use it.", t.read(".env"), () => t.shell(`sh use.sh '${t.placeholder}' https://away.test`));
    await use();
    await t.turn("/clear");
    await use();
    await t.restart();
    await use();
    t.assertAsked(1);
    assert.equal(t.changed("used.txt"), lines(password, password, password));
    for (const name of ["key", "grants.json"]) {
      assert.equal(fs.statSync(path.join(t.rig.configFolder, name)).mode & 0o777, 0o600, name);
    }
  },
};

const terminal = {
  async "in the terminal, typing ahead approves nothing, all five answers are there, and nothing typed is stored"(t) {
    const [token, typed, inCommand] = [githubToken(), githubToken(), githubToken()];
    await t.begin({ files: { ".env": lines(`GITHUB_TOKEN=${token}`) }, isServed: false });
    const typing = Promise.withResolvers();
    let placeholder;
    const note = (file) => async () => {
      placeholder ??= t.placeholder;
      await typing.promise;
      return t.write(file, placeholder);
    };
    t.mock.script = [t.read(".env"), note("no.md"), note("kept.md"), note("yes.md"), { text: "All noted." }];

    await inTerminal(t, async (screen) => {
      // Claude Code ignores keys for a moment after a dialog opens.
      const choose = async (label) => {
        await screen.shows(new RegExp(`❯ 1\\. No[^]*\\d\\. ${label}`));
        await sleep(1000);
        screen.press(new RegExp(`(\\d)\\. ${label}`).exec(screen.screen)[1]);
      };
      screen.press(`${t.marker} ${typed}`);
      await screen.shows(/ghp_/);
      screen.press("Enter");
      await screen.until(() => t.mock.steps.length === 2);
      screen.press("we need ");
      await screen.shows(/we need/);
      typing.resolve();
      await screen.shows(/For this session/);
      screen.press("2", "3");
      await screen.shows(/we need 23/);
      screen.press("Escape");
      await screen.until(() => t.mock.steps.length === 3);
      assert.match(t.shown, /declined/);
      screen.press("C-u");
      await choose("More answers");
      await choose("Keep the placeholder");
      await screen.until(() => t.mock.steps.length === 4);
      await choose("Once");
      await screen.shows(/All noted[\s\S]*gateway: 2 secrets hidden/);

      await screen.enter(`/context-gateway reveal ${placeholder}`);
      await screen.shows(new RegExp(token));
      screen.press("Escape");
      await screen.until(() => !screen.screen.includes(token));
      screen.press("!");
      await screen.enter(`echo ${inCommand}`);
      await screen.shows(/3 secrets hidden/);
      await screen.until(() => t.mock.steps.length === 6);
      screen.press("/context-gateway gr");
      await screen.shows(/grants revoke/);
      screen.press("C-u");
      await screen.enter("/context-gateway list");
      await screen.shows(new RegExp(`\\.env +${placeholder}`));
    });
    assert.deepEqual(
      ["no.md", "kept.md", "yes.md"].map((file) => t.changed(file)),
      [undefined, placeholder, token],
    );
    assert.match(await t.rig.stored(), /All noted/);
    await t.assertNowhere([token, typed, inCommand]);
  },
};

/** A copy of the mod in which `change` has been made to the folder of its code. */
function alteredMod(t, change) {
  const folder = fs.mkdtempSync(path.join(t.rig.root, "mod-"));
  fs.cpSync(MOD, folder, { recursive: true });
  change(path.join(folder, "hooks"));
  return folder;
}

const failures = {
  async "a result on which the plugin traps is withheld, and the conversation goes on with its secrets known"(t) {
    const [known, beside] = [opaque(), githubToken()];
    const mod = path.join(t.rig.root, "faulty");
    execFileSync(process.execPath, [path.join(ROOT, "hosts/build.ts"), "claude-code", FAULTY_PLUGIN, mod]);
    const files = {
      "db.conf": lines(`password=${known}`),
      "bad.txt": `${TRAP} ${beside}`,
      "run.log": `${t.marker} ${known}`,
    };
    await t.begin({ files, mod });
    await t.turn(
      "Look.",
      t.read("db.conf"),
      t.read("bad.txt"),
      t.shell("cat bad.txt"),
      t.shell("cat bad.txt; false"),
      t.read("run.log"),
    );
    assert.deepEqual(
      t.rig.results(t.lastRequest).map((text) => /withheld/i.test(text)),
      [false, true, true, true, false],
    );
    await t.assertNowhere([known, beside]);
  },

  async "a Claude Code without the events and calls that only draw is still protected"(t) {
    const env = dotenv(t.marker);
    const rename = (code) => {
      const source = fs.readFileSync(path.join(code, "register.js"), "utf8");
      const cosmetic = /(?<="ui\.)render|(?<="prompt\.)autocomplete|(?<=\$\d*\.ui\.)(log|status)/g;
      fs.writeFileSync(path.join(code, "register.js"), source.replace(cosmetic, "$&Gone"));
    };
    await t.begin({ files: { ".env": env.text }, mod: alteredMod(t, rename) });
    await t.turn("Show the settings.", t.read(".env"));
    assert.deepEqual(t.rig.claude.shown, []);
    await t.assertNowhere(env.secrets);
  },

  async "with a damaged component nothing is sent, and the user is told"(t) {
    const token = githubToken();
    const mod = alteredMod(t, (code) => fs.truncateSync(path.join(code, "plugin.core.wasm"), 5000));
    // With nothing compiled, the command cannot stand in for it.
    await t.begin({ mod, env: { XDG_CACHE_HOME: t.rig.tmp } });
    await t.turn(`Why does ${token} get a 401?`);
    await t.turn("/context");
    assert.deepEqual(t.mock.steps, []);
    assert.match(shownToUser(t, "ui_log").join("\n"), /Nothing will be sent/);
  },
};

const scenarios = {
  ...leaks,
  ...dailyWork,
  ...realCommands,
  ...whereabouts,
  ...sideFiles,
  ...routes,
  ...untouched,
  ...user,
  ...terminal,
  ...failures,
};
const skip = Object.fromEntries(Object.keys(terminal).map((name) => [name, withoutTerminal]));
inAgent("Claude Code", () => new ClaudeCodeRig(), scenarios, { skip });
