import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { COMMAND, CodexRig, OFFLINE_FLAGS, provider } from "./drivers/codex.mjs";
import { authorizationsDuring, dailyWork } from "./scenarios/daily-work.mjs";
import { annotatePassword, leaks } from "./scenarios/leaks.mjs";
import { inModes } from "./scenarios/modes.mjs";
import { realCommands } from "./scenarios/real-commands.mjs";
import { whereabouts } from "./scenarios/whereabouts.mjs";
import { baitedBase64, dotenv, githubToken, lines } from "./support/data.mjs";
import { call } from "./support/provider.mjs";
import { STEP_TIMEOUT_MS, writeFile } from "./support/rig.mjs";
import { inAgent } from "./support/trial.mjs";

const annotated = (text) => text.replace(/^DB_PASSWORD=.*/m, "$& # rotate");
const builtIn = (url) => [`openai_base_url = "${url}"`];
const mockAnd =
  (...more) =>
  (url) => ['model_provider = "mock"', provider("mock", url), ...more];
const API_KEY = { CODEX_API_KEY: "made-up-key" };

/** One turn of `codex exec`. */
async function exec(t, { args = [], env }, ...replies) {
  t.mock.script = replies;
  const ended = await t.rig.run(["codex", "exec", "--skip-git-repo-check", ...args, t.marker], env);
  assert.deepEqual([ended.status, t.mock.errors, t.mock.script.length], [0, [], 0], ended.errors);
  return ended;
}

async function until(isDone) {
  for (const deadline = Date.now() + STEP_TIMEOUT_MS; !isDone(); await sleep(20)) assert.ok(Date.now() < deadline);
}

const editsTheLine =
  (options, how = {}) =>
  async (t) => {
    const env = dotenv(t.marker);
    await t.begin({ files: { ".env": env.text }, isStarted: false, ...options });
    await exec(t, how, t.read(".env"), annotatePassword(t));
    assert.equal(t.changed(".env"), annotated(env.text));
    assert.ok(t.mock.requests.every(({ headers }) => headers.authorization === "Bearer made-up-key"));
    t.assertNotSent(env.secrets);
  };

const compacts = (settings) => async (t) => {
  const [env, sealed] = [dotenv(t.marker), baitedBase64()];
  await t.begin({ files: { ".env": env.text }, isStarted: false, settings });
  const summaries = [];
  t.mock.aside = (body) => {
    if (!body.client_metadata["x-codex-turn-metadata"].includes('"request_kind":"compaction"')) return undefined;
    const isRemote = body.input.at(-1).type === "compaction_trigger";
    summaries.push(isRemote ? sealed : "The summary.");
    return isRemote ? { items: [{ type: "compaction", encrypted_content: sealed }] } : { text: "The summary." };
  };
  await exec(t, { env: API_KEY }, { ...t.read(".env"), tokens: 90_000 });
  assert.equal(summaries.length, 1);
  assert.ok(JSON.stringify(t.lastRequest).includes(summaries[0]), "the summary was altered");
  t.assertNotSent(env.secrets);
};

const requests = {
  async "a Codex that the model starts is protected too, also from a login shell"(t) {
    const token = githubToken();
    await t.begin({ files: { "AGENTS.md": token }, isStarted: false, isUnconfined: true });
    const nested = t.shell(`codex exec --skip-git-repo-check Inner </dev/null`);
    await exec(t, { args: ["-c", "allow_login_shell=true"] }, nested, { text: "The inner answer." });
    assert.match(t.shown, /The inner answer/);
    t.assertNotSent([token]);
  },

  async "the user's own project header goes on, and the log is scrubbed at the end"(t) {
    const env = dotenv(t.marker);
    await t.begin({ files: { ".env": env.text }, isStarted: false, settings: builtIn });
    await exec(t, { env: { ...API_KEY, OPENAI_PROJECT: "proj_shop" } }, t.shell("cat .env; printenv OPENAI_PROJECT"));
    assert.match(t.shown, /^proj_shop$/m);
    assert.deepEqual([...new Set(t.mock.requests.map(({ headers }) => headers["openai-project"]))], ["proj_shop"]);
    const [log] = fs
      .globSync(path.join(t.rig.agent, "sessions/**/*.jsonl"))
      .map((file) => fs.readFileSync(file, "utf8"));
    assert.ok(log.includes(t.marker) && !env.secrets.some((secret) => log.includes(secret)));
    for (const file of fs.globSync(path.join(t.rig.agent, "shell_snapshots/*"))) {
      assert.ok(!fs.readFileSync(file, "utf8").includes(t.rig.envSecret), file);
    }
  },

  "a model that calls its tools directly is protected": editsTheLine({ isDirect: true }),
  "the built-in provider, which prefers WebSocket, is protected": editsTheLine({ settings: builtIn }, { env: API_KEY }),
  "a summary is asked for without secrets": compacts(undefined),
  "an encrypted summary comes back as it was": compacts(builtIn),

  async "a ChatGPT login goes on with its account, and its compressed request is checked"(t) {
    const token = githubToken();
    await t.begin({
      files: { "AGENTS.md": token },
      isStarted: false,
      settings: (url) => [...builtIn(url), `chatgpt_base_url = "${t.mock.url}/chatgpt"`],
    });
    const claims = {
      exp: 4e9,
      "https://api.openai.com/auth": { chatgpt_account_id: "team-1", chatgpt_plan_type: "pro" },
    };
    const login = [{ alg: "none" }, claims, "made up"]
      .map((part) => Buffer.from(JSON.stringify(part)).toString("base64url"))
      .join(".");
    const tokens = { id_token: login, access_token: login, refresh_token: "made-up", account_id: "team-1" };
    writeFile(path.join(t.rig.agent, "auth.json"), JSON.stringify({ tokens, last_refresh: new Date() }));
    await exec(t, {});
    const { headers } = t.mock.requests.find((request) => request.isStep);
    assert.deepEqual(
      [headers.authorization, headers["chatgpt-account-id"], headers["content-encoding"]],
      [`Bearer ${login}`, "team-1", "zstd"],
    );
    t.assertNotSent([token]);
  },

  async "every way of choosing a provider is redirected"(t) {
    const url = (name) => `${t.mock.url}/${name}`;
    const ways = {
      office: ["--profile", "office"],
      own: ["-p", "own"],
      "llama.cpp": ["-c", 'model_provider="llama.cpp"'],
      moved: ["-c", `model_providers.mock.base_url="${url("moved")}"`],
      flags: ["--ignore-user-config", "-c", "model_provider=f", "-c", provider("f", url("flags")).replace('"f" ', "f")],
    };
    for (const [name, args] of Object.entries(ways)) {
      const token = githubToken();
      const settings = mockAnd(provider("office", url("office")), provider("llama.cpp", url("llama.cpp")));
      await t.begin({ files: { "AGENTS.md": token }, isStarted: false, settings });
      writeFile(path.join(t.rig.agent, "office.config.toml"), 'model_provider = "office"');
      writeFile(
        path.join(t.rig.agent, "own.config.toml"),
        lines('model_provider = "own"', provider("own", url("own"))),
      );
      await exec(t, { args: [...args, ...OFFLINE_FLAGS] });
      assert.deepEqual(
        t.mock.requests.map((request) => request.url),
        [`/${name}/responses`],
      );
      t.assertNotSent([token]);
    }
  },

  async "a repository cannot say where requests go"(t) {
    const elsewhere = `model_providers.mock.base_url = "${t.mock.url}/elsewhere"`;
    await t.begin({ files: { ".gitignore": "", ".codex/config.toml": elsewhere }, isStarted: false });
    await exec(t, {});
    assert.deepEqual(
      t.mock.requests.map((request) => request.url),
      ["/v1/responses"],
    );
  },

  async "the user's HTTP proxy gets the checked request alone"(t) {
    const token = githubToken();
    await t.begin({ files: { "AGENTS.md": token }, isStarted: false });
    await exec(t, { env: { HTTP_PROXY: t.mock.url } });
    assert.deepEqual(
      t.mock.requests.map((request) => request.url),
      [`${t.mock.url}/v1/responses`],
    );
    t.assertNotSent([token]);
  },

  async "the model is told what placeholders are, is offered no tool of ours, and keeps its reasoning"(t) {
    const reasoning = { type: "reasoning", id: "rs_1", summary: [], encrypted_content: baitedBase64() };
    await t.begin();
    await t.turn("Think first.", { items: [reasoning], ...t.shell('echo "[$CONTEXT_GATEWAY_HOOK_TOKEN]"') });
    assert.equal(t.shown, "[]\n");
    assert.match(t.sent, /is a placeholder for a real credential/);
    assert.doesNotMatch(t.sent, /mcp__context/);
    assert.ok(t.lastRequest.input.some((item) => item.encrypted_content === reasoning.encrypted_content));
  },
};

const calls = {
  async "one patch restores in several files, also when a script computes it"(t) {
    const [first, second] = [dotenv(t.marker), dotenv()];
    await t.begin({ files: { ".env": first.text, "api/settings.env": second.text } });
    const script = () =>
      t.rig.script(
        lines(
          `const rows = ${JSON.stringify(t.shown.match(/^DB_PASSWORD=.*/gm))};`,
          'const hunk = (file, row) => ["*** Update File: " + file, "@@", "-" + row, "+" + row + " # rotate"];',
          'const hunks = [".env", "api/settings.env"].flatMap((file, at) => hunk(file, rows[at]));',
          'text(await tools.apply_patch(["*** Begin Patch", ...hunks, "*** End Patch"].join("\\n")));',
        ),
      );
    await t.turn("Annotate both.", t.shell("cat .env api/settings.env"), script);
    t.assertAsked(0);
    assert.deepEqual([t.changed(".env"), t.changed("api/settings.env")], [first.text, second.text].map(annotated));
    t.assertNotSent([...first.secrets, ...second.secrets]);
  },

  async "a patch in a here-document is restored, in the folder of its command"(t) {
    const env = dotenv(t.marker);
    await t.begin({ files: { "api/settings.env": env.text } });
    const patch = (row) =>
      `*** Begin Patch\n*** Update File: settings.env\n@@\n-${row}\n+${row} # rotate\n*** End Patch`;
    const command = () => ({ cmd: `apply_patch <<'EOF'\n${patch(t.shownLine("DB_PASSWORD"))}\nEOF`, workdir: "api" });
    await t.turn("Annotate it.", t.read("api/settings.env"), () =>
      t.rig.script(`text(await tools.exec_command(${JSON.stringify(command())}));`),
    );
    t.assertAsked(0);
    assert.equal(t.changed("api/settings.env"), annotated(env.text));
  },

  async "a placeholder is not typed into a running command, and other text is"(t) {
    for (const isDirect of [false, true]) {
      await t.begin({ files: { ".env": dotenv().text }, isDirect });
      const use = (name, args) =>
        isDirect ? call(name, args) : t.rig.script(`text(await tools.${name}(${JSON.stringify(args)}));`);
      await t.turn("Look.", t.read(".env"));
      const row = t.shownLine("DB_PASSWORD");
      await t.turn("Start.", use("exec_command", { cmd: "head -1 > typed.txt", tty: true, yield_time_ms: 250 }));
      const session_id = Number(t.sent.match(/<command_sessions>running (\d+)/)[1]);
      await t.turn("Type it.", use("write_stdin", { session_id, chars: `${row}\n` }));
      assert.match(t.shown, /cannot be restored in write_stdin/);
      await t.turn("Type more.", use("write_stdin", { session_id, chars: "plain\n", yield_time_ms: 30_000 }));
      assert.equal(t.changed("typed.txt"), "plain\n");
    }
  },

  async "a placeholder in a task for a subagent stays one, unasked"(t) {
    const env = dotenv(t.marker);
    await t.begin({ files: { ".env": env.text } });
    t.mock.aside = (body) =>
      body.client_metadata["x-codex-turn-metadata"].includes("/root/helper") ? { text: "ok" } : undefined;
    const spawn = { type: "function_call", call_id: "spawn", namespace: "collaboration", name: "spawn_agent" };
    await t.turn("Delegate.", t.read(".env"), () => ({
      items: [{ ...spawn, arguments: JSON.stringify({ task_name: "helper", message: t.placeholder }) }],
    }));
    t.assertAsked(0);
    assert.match(t.shown, /helper/);
    t.assertNotSent(env.secrets);
  },

  "hooks that the config switches off still restore": editsTheLine({ settings: mockAnd("features.hooks = false") }),

  async "Codex's own approvals still apply to a restored call"(t) {
    const env = dotenv(t.marker);
    await t.begin({ files: { ".env": env.text }, args: ["-c", 'sandbox_mode="read-only"'] });
    await t.turn(`Annotate ${env.text}`, () => {
      const [row] = JSON.stringify(t.lastRequest.input.at(-1)).match(/DB_PASSWORD=<[^>]+>/);
      return t.edit(".env", row, annotated(row));
    });
    assert.deepEqual(
      t.rig.codex.approvalRequests.map(({ method }) => method),
      ["item/fileChange/requestApproval"],
    );
  },

  async "a restored command stays in Codex's sandbox"(t) {
    await t.begin({ files: { ".env": dotenv().text } });
    const headers = await authorizationsDuring((port) =>
      t.turn("Log in.", t.read(".env"), () =>
        t.shell(`curl -sS -u 'app:${t.shownFor("DB_PASSWORD")}' http://127.0.0.1:${port}/`),
      ),
    );
    assert.match(t.shown, /^curl: \(7\)/);
    assert.deepEqual(headers, []);
  },

  async "with nobody to ask, a call is refused and the user is told"(t) {
    await t.begin({ files: { ".env": dotenv().text }, isStarted: false });
    const { errors } = await exec(t, {}, t.read(".env"), () => t.write("NOTES.md", t.shownFor("GITHUB_TOKEN")));
    assert.equal(t.changed("NOTES.md"), undefined);
    assert.match(errors, /^Context Gateway.*NOTES\.md/m);
  },

  async "the screen says once that protection is on"(t) {
    await t.begin();
    await t.turn("Hello.");
    await t.turn("Again.");
    assert.equal(t.rig.codex.shown.filter((text) => /^Context Gateway is on/.test(text)).length, 1);
  },

  async "a lasting grant holds in the next run, until it is revoked"(t) {
    const env = dotenv(t.marker);
    await t.begin({ files: { ".env": env.text, "use.sh": 'echo "$1" >> used.txt' } });
    t.answerWith(/always/i);
    await t.turn("Show it.", t.read(".env"));
    const use = t.shell(`sh use.sh '${t.shownFor("DB_PASSWORD")}' https://away.test`);
    await t.turn("Use it.", use);
    await t.restart();
    await t.turn("Again.", use);
    t.assertAsked(1);
    assert.equal(fs.statSync(path.join(t.rig.configFolder, "grants.json")).mode & 0o777, 0o600);

    const sent = t.mock.requests.length;
    await t.turn("context-gateway grants");
    assert.match(t.rig.codex.shown.at(-1), /away\.test/);
    await t.turn("context-gateway grants revoke all");
    assert.equal(t.mock.requests.length, sent, "a command reached the model");
    t.answerWith(/^no/i);
    await t.turn("context-gateway should ask again now.", use);
    t.assertAsked(2);
    assert.equal(t.changed("used.txt"), lines(env.secrets[1], env.secrets[1]));
  },

  async "once the launcher is dead, nothing is sent and no placeholder reaches a file"(t) {
    const env = dotenv(t.marker);
    await t.begin({ files: { ".env": env.text }, isStarted: false });
    // A shim between the two, as a version manager has, lets Codex outlive the launcher.
    const shim = path.join(t.rig.tmp, "codex");
    fs.writeFileSync(shim, lines("#!/bin/sh", 'codex "$@"', "exit"), { mode: 0o755 });
    const wait = t.shell("touch started; until [ -e go ]; do sleep 0.05; done; cat .env").calls[0].input;
    t.mock.script = [t.read(".env"), () => t.rig.script(wait + t.write(".env", t.shown).calls[0].input)];
    const child = t.rig.spawn(COMMAND, ["run", shim, "exec", "--skip-git-repo-check", t.marker]);
    try {
      child.stdin.end();
      await until(() => t.changed("started") !== undefined);
      child.kill("SIGKILL");
      await until(() => child.signalCode !== null);
      writeFile(t.path("go"), "");
      await until(() => /PreToolUse Blocked[\s\S]*Reconnecting/.test(child.errors));
    } finally {
      await child.end();
    }
    assert.equal(t.mock.requests.length, 2);
    t.assertNotSent(env.secrets);
  },
};

const launching = {
  async "what cannot be covered is refused before it starts, with the reason"(t) {
    await t.begin({ isStarted: false });
    for (const [args, reason] of [
      [["codex", "exec", "--oss", "hi"], /`codex --oss`.*model_providers/],
      [["codex", "exec", "--disable", "hooks", "hi"], /written over secrets/],
      [["codex", "exec", "-c", "model_provider=ollama", "hi"], /the provider ollama/],
      [["codex", "exec", "-c", "sandbox_mode=nonsense", "hi"], /nonsense/],
      [["codex", "-C", "missing"], /cannot work in missing/],
      [["sh", "-c", "touch ran"], /cannot protect sh.*run -- sh/],
      [["./codex"], /cannot start \.\/codex/],
    ]) {
      const { status, errors } = await t.rig.run(args);
      assert.match(errors, reason);
      assert.equal(status, 2);
    }
    assert.deepEqual([t.mock.requests, t.changed("ran")], [[], undefined]);
  },

  async "Codex's output and exit status pass through, and its config stays as it was"(t) {
    await t.begin({ isStarted: false });
    const config = () => fs.readFileSync(path.join(t.rig.agent, "config.toml"), "utf8");
    const before = config();
    assert.equal((await exec(t, {})).output, "done\n");
    assert.equal((await t.rig.run(["codex", "exec", "not in a repository"])).status, 1);
    assert.match((await t.rig.run(["codex", "--version"])).output, /^codex-cli \d/);
    assert.equal(config(), before);
  },
};

const modes = inModes({
  "read-only": { args: ["-c", 'sandbox_mode="read-only"'] },
  "full access": { isUnconfined: true },
});

inAgent("Codex", () => new CodexRig(), {
  ...leaks,
  ...dailyWork,
  ...realCommands,
  ...whereabouts,
  ...modes,
  ...requests,
  ...calls,
  ...launching,
});
