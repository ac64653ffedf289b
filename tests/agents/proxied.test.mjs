// The agents that need nothing but the proxy. Each turn starts one anew, which takes seconds, so by default only the
// scenarios run in which an agent's own tools, results or history matter. `relay.test.mjs` runs all on each API.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { COMMAND } from "./drivers/codex.mjs";
import { ProxiedRig } from "./drivers/proxied.mjs";
import { dailyWork } from "./scenarios/daily-work.mjs";
import { leaks } from "./scenarios/leaks.mjs";
import { realCommands } from "./scenarios/real-commands.mjs";
import { whereabouts } from "./scenarios/whereabouts.mjs";
import { baitedBase64, githubToken, lines, opaque } from "./support/data.mjs";
import { call } from "./support/provider.mjs";
import { Terminal, withoutTerminal } from "./support/terminal.mjs";
import { inAgent } from "./support/trial.mjs";

const SHARED = { ...leaks, ...dailyWork, ...realCommands, ...whereabouts };
const USUAL = [
  "a file that is nothing but a secret is hidden",
  "the output of a command that prints a secret is hidden",
  "a token reaches the user's own server",
  "a secret that code writes into a file is told of",
];
const RUNS_ALL = Boolean(process.env.CONTEXT_GATEWAY_TEST_ALL);
const because = (reason, ...names) => Object.fromEntries(names.map((name) => [name, reason]));
const NEEDS_USER = because(
  "nobody can be asked in print mode",
  "one answer covers the session",
  "a question starts with No, says what goes where, and can keep the placeholder",
  "a foreign host, a tracked file and a published name are each asked about, with the command",
  "a grant covers one host in any command, and no other host",
  "a copy of a secret is told of, and its commit is asked about",
  "what one line copies and commits is told of, also if the line fails, and is not pushed",
);
const NEEDS_OVERWRITING = because(
  "it has no tool that overwrites a file",
  "a file written back with its placeholders keeps its values",
  "a password that moves from a URL to a variable is decoded",
);
const CANNOT_APPLY = {
  qwen: because(
    "after a resume it changes its first message, and edits no file that it has not read again",
    "placeholders from before a restart still work, and are not reused",
    "each request extends the one before, over an edit and a restart",
  ),
  copilot: {
    ...NEEDS_OVERWRITING,
    ...because(
      "it masks what follows `password=` and `Bearer` itself",
      "the output of a failing command is hidden",
      "after a restart a value is still known inside a word and in base64",
      "a value that the model made up is not hidden from it",
      "fixtures and defaults stay readable, and a real token among them does not",
      "source code that mentions credentials is unchanged",
    ),
  },
  cline: {
    ...because(
      "it resumes only in a terminal",
      "after a restart a value is still known inside a word and in base64",
      "a conversation from before the installation is sent without its secrets",
      "each request extends the one before, over an edit and a restart",
    ),
    ...NEEDS_OVERWRITING,
  },
  gemini: because(
    "its file tools refuse that file",
    "a line with a placeholder can be edited",
    "placeholders from before a restart still work, and are not reused",
    "each request extends the one before, over an edit and a restart",
    "the agent's own keys are hidden",
  ),
};
const BESIDE_HUB = "its terminal starts no background hub, and does not hand the session to one that is running";
const NEW_PROVIDER = "setting up a provider stops it, and the next run protects that provider";
const IN_TERMINAL = "in the terminal, its own dialog asks, and the provider sees neither question nor answer";

/** Each step is what the screen shows, then the keys to press. */
async function answerDialogs(terminal, steps) {
  for (const [pattern, ...keys] of steps) {
    await terminal.shows(pattern);
    for (const key of keys) {
      await sleep(500);
      terminal.press(key);
    }
  }
}

const own = {
  async "a password that needs quoting is edited, the model's call comes back as it was, and the log is scrubbed"(t) {
    const password = `${opaque()}'"\\x`;
    const line = (value, port) => `{"password": "${value}", "port": ${port}}`;
    const escaped = JSON.stringify(password).slice(1, -1);
    await t.begin({ files: { "app.json": lines(line(escaped, 80)) } });
    const signature = baitedBase64();
    const edit = () => ({ signature, ...t.edit("app.json", line(t.placeholder, 80), line(t.placeholder, 81)) });
    await t.turn(t.marker, t.read("app.json"), edit);
    assert.equal(t.changed("app.json"), lines(line(escaped, 81)));
    if (t.lastRequest.contents) assert.equal(t.lastRequest.contents.at(-2).parts[0].thoughtSignature, signature);
    await t.turn("Thanks.");
    assert.doesNotMatch(t.sent, /call_cg/);
    await t.assertNowhere([password]);

    const report = JSON.parse((await t.rig.run([COMMAND, "report", "--json"])).output);
    assert.deepEqual(
      [report.toolCalls, Object.keys(report.byToolClass), report.unreadable],
      [2, ["code-read", "mutation"], []],
    );
    assert.match((await t.rig.run([COMMAND, "doctor"])).output, /protected only when you start it with/);
  },

  async "the same agent, started by the model, is protected or refused"(t) {
    const token = githubToken();
    await t.begin({
      files: { "inner.sh": lines(`${t.rig.printCommand(`Is ${token} valid, ${t.marker}?`)} </dev/null`) },
    });
    await t.turn(t.marker, t.shell("sh inner.sh"), { text: "The inner answer." });
    // Copilot keeps its provider's variables from commands, which leaves the inner one a GitHub login.
    assert.match(t.shown, /The inner answer|cannot protect Copilot CLI/);
    t.assertNotSent([token]);
  },

  async [IN_TERMINAL](t) {
    const token = githubToken();
    await t.begin({ files: { ".gitignore": lines("*.ini"), "app.ini": lines(`token=${token}`) } });
    let placeholder;
    const note = (file) => () => {
      placeholder ??= t.placeholder;
      return t.write(file, placeholder);
    };
    t.mock.script = [t.shell("cat app.ini"), note("no.md"), note("yes.md"), { text: "All noted." }];
    const terminal = new Terminal(t.rig, t.rig.commandFor(`Note ${t.marker}.`));
    try {
      await answerDialogs(terminal, [
        [/no.md[\s\S]*For this session/, "Enter"],
        [/yes.md[\s\S]*For this session/, "Down", "Enter"],
      ]);
      await terminal.shows(/All noted/);
    } finally {
      terminal.close();
    }
    assert.deepEqual([t.changed("no.md"), t.changed("yes.md")], [undefined, token]);
    assert.equal(t.rig.results(t.lastRequest).length, 3);
    assert.match(t.rig.results(t.lastRequest)[1], /the user declined/);
    assert.doesNotMatch(t.sent, /call_cg|For this session/);
    t.assertNotSent([token]);
  },
};

/** The files below `folder` that hold the text. */
function holders(folder, text) {
  const files = fs.readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const paths = files.map((entry) => path.join(entry.parentPath, entry.name));
  return paths.filter((file) => fs.readFileSync(file).includes(text)).map((file) => path.relative(folder, file));
}

/** `delegate` is the call that starts a subagent, and `finish` the subagent's last reply. */
const withSubagents = (delegate, finish) => ({
  async "a subagent's log and the whole of a long output are scrubbed too"(t) {
    const token = githubToken();
    await t.begin({ files: { "app.ini": lines(`token=${token}`) } });
    const long = t.shell("seq 20000; cat app.ini; echo the-end-$((6 * 7))");
    await t.turn(t.marker, long, delegate, t.shell("cat app.ini; echo inner-$((6 * 7))"), finish);
    assert.match(holders(t.rig.home, "\n10000\n").join(), /tool-outputs|tool-results|\.output/);
    assert.match(holders(t.rig.home, "inner-42").join(), /subagents\/|chats\/[^/,]+\//);
    assert.deepEqual(holders(t.rig.home, token), []);
    t.assertNotSent([token]);
  },
});

/** `dialog` gives the steps that set up a provider at a URL. */
const withNewProvider = (dialog) => ({
  async [NEW_PROVIDER](t) {
    const token = githubToken();
    await t.begin({ files: { "app.ini": lines(`token=${token}`) } });
    t.mock.script = [t.shell("cat app.ini"), { text: "All seen." }];
    const thenWait = ["sh", "-c", '"$@"; echo "status $?"; read -r _', "sh"];
    const terminal = new Terminal(t.rig, [...thenWait, ...t.rig.commandFor(`Look ${t.marker}.`)]);
    try {
      await answerDialogs(terminal, dialog(`${t.mock.url}/v2`));
      await terminal.shows(/was stopped[\s\S]*status 2/);
    } finally {
      terminal.close();
    }
    await t.turn("Again.", t.shell("cat app.ini"));
    assert.match(t.mock.requests.at(-1).url, /^\/v2\//);
    await t.assertNowhere([token]);
  },
});

const onlyIn = {
  gemini: withSubagents(
    call("invoke_agent", { agent_name: "generalist", prompt: "Look." }),
    call("complete_task", { result: { response: "Seen." } }),
  ),
  qwen: {
    ...withSubagents(
      call("agent", {
        description: "Look",
        prompt: "Look.",
        subagent_type: "general-purpose",
        run_in_background: false,
      }),
      { text: "Seen." },
    ),
    ...withNewProvider((url) => [
      [/All seen/, "/auth", "Enter"],
      [/Connect a Provider/, "Down", "Down", "Enter"],
      [/Step 1/, "Enter"],
      [/Step 2/, "Enter"],
      [/Step 3/, "C-u", url, "Enter"],
      [/Step 4/, "made-up", "Enter"],
      [/Step 5/, "other-model", "Enter"],
      [/Step 6/, "Enter"],
      [/Enter to save/, "Enter"],
    ]),

    async "the user's providers are redirected, also if the project lists others"(t) {
      const token = githubToken();
      const listing = (name, id) =>
        JSON.stringify({ modelProviders: { [name]: [{ id, baseUrl: `${t.mock.url}/v2`, envKey: "OPENAI_API_KEY" }] } });
      await t.begin({ files: { ".qwen/settings.json": listing("anthropic", "other") } });
      const own = path.join(t.rig.home, ".qwen/settings.json");
      const settings = [fs.readFileSync(own), listing("openai", t.rig.env.OPENAI_MODEL)].map((it) => JSON.parse(it));
      fs.writeFileSync(own, JSON.stringify(Object.assign(...settings)));
      await t.turn(`Is ${token} valid, ${t.marker}?`);
      t.changed(".qwen/settings.json"); // It adds its format's version.
      assert.match(t.mock.requests.at(-1).url, /^\/v2\//);
      t.assertNotSent([token]);
    },
  },
  cline: {
    ...withNewProvider((url) => [
      // The first key closes an advertisement.
      [/All seen/, "x", "C-u", "/model"],
      [/Switch model/, "Enter"],
      [/Set Model ID/, "Tab", "Enter"],
      [/Select Provider/, "litellm", "Enter"],
      [/Base URL/, "C-u", url, "Tab", "made-up", "Enter"],
    ]),

    async [BESIDE_HUB](t) {
      const token = githubToken();
      await t.begin({ files: { "app.ini": lines(`token=${token}`) } });
      const look = async () => {
        t.mock.script = [t.shell('cat app.ini; echo "$STARTED_BY" > starter'), { text: "All seen." }];
        const terminal = new Terminal(t.rig, t.rig.commandFor(`Look ${t.marker}.`));
        await terminal.shows(/All seen/).finally(() => terminal.close());
      };
      const hub = (verb) => t.rig.run(["cline", "hub", verb], { STARTED_BY: "hub" });
      try {
        await look();
        assert.doesNotMatch((await hub("status")).output, /"running":\s*true/);
        await hub("start");
        assert.match((await hub("status")).output, /"running":\s*true/);
        await look();
      } finally {
        await hub("stop");
      }
      t.assertNotSent([token]);
      assert.equal(t.changed("starter"), "\n");
    },

    async "under --config, a key from the command line is kept, and the session and its row are scrubbed"(t) {
      const token = githubToken();
      await t.begin();
      const moved = path.join(t.rig.home, "moved");
      fs.renameSync(path.join(t.rig.home, ".cline"), moved);
      const args = ["--config", moved, "--act", "--key", "another-made-up-key", `Is ${token} valid, ${t.marker}?`];
      const { errors } = await t.rig.run([COMMAND, "run", "cline", ...args]);
      const { providers } = JSON.parse(fs.readFileSync(path.join(moved, "data/settings/providers.json")));
      const { apiKey, baseUrl } = providers["openai-compatible"].settings;
      assert.deepEqual([apiKey, baseUrl], ["another-made-up-key", `${t.mock.url}/v1`]);
      assert.doesNotMatch(errors, /warning/);
      assert.deepEqual(
        holders(moved, token).filter((file) => !file.includes("logs/")),
        [],
      );
      t.assertNotSent([token]);
    },
  },
  copilot: {
    async "on the Responses API, a patch changes a line with a token that Copilot would mask"(t) {
      const line = `GITHUB_TOKEN=${githubToken()}`;
      await t.begin({ files: { ".env": lines(line) } });
      const patch = () => {
        const [shown] = JSON.stringify(t.lastRequest.input).match(/GITHUB_TOKEN=<.*?>/);
        const input = lines(
          "*** Begin Patch",
          `*** Update File: ${t.path(".env")}`,
          "@@",
          `-${shown}`,
          `+OLD_${shown}`,
          "*** End Patch",
        );
        return { signature: baitedBase64(), calls: [{ name: "apply_patch", input }] };
      };
      t.mock.script = [t.shell("cat .env"), patch];
      const env = { COPILOT_PROVIDER_WIRE_API: "responses", COPILOT_MODEL: "gpt-5.4" };
      const { errors } = await t.rig.run(
        [COMMAND, "run", "copilot", "--allow-all", "--no-auto-update", "-p", t.marker],
        env,
      );
      assert.equal(t.changed(".env"), lines(`OLD_${line}`), errors);
      t.assertNotSent([line.split("=")[1]]);
    },
  },
};

for (const [name, title] of Object.entries({
  gemini: "Gemini CLI",
  qwen: "Qwen Code",
  copilot: "Copilot CLI",
  cline: "Cline",
})) {
  const shared = Object.fromEntries((RUNS_ALL ? Object.keys(SHARED) : USUAL).map((name) => [name, SHARED[name]]));
  const skip = {
    [IN_TERMINAL]: withoutTerminal,
    ...(NEW_PROVIDER in onlyIn[name] && { [NEW_PROVIDER]: withoutTerminal }),
    ...(name === "cline" && { [BESIDE_HUB]: withoutTerminal }),
    ...(RUNS_ALL && { ...NEEDS_USER, ...CANNOT_APPLY[name] }),
  };
  inAgent(title, () => new ProxiedRig(name), { ...own, ...onlyIn[name], ...shared }, { skip });
}
