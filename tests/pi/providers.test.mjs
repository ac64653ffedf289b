// Requests to each provider API, and results from beyond Pi's own tools.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { bash, read } from "../agents/drivers/pi.mjs";
import { baitedBase64, baitedPng, dotenv, filler, githubToken, lines, opaque } from "../agents/support/data.mjs";
import { call, together } from "../agents/support/provider.mjs";
import { writeFile } from "../agents/support/rig.mjs";
import { inEveryPi } from "./support/trial.mjs";

/** With hygiene off, the request hook alone stands between the secrets and the provider. */
const REQUESTS_ONLY = { firewall: { sessionHygiene: false } };

async function assertCoversApi(t, provider) {
  const [env, png, signature, typed] = [dotenv("demo-app"), baitedPng(), baitedBase64(), githubToken()];
  await t.begin({ files: { ".env": env.text, "shot.png": png }, provider, config: REQUESTS_ONLY });
  await t.turn(
    "Look.",
    { signature, ...together(read(".env"), read("shot.png"), bash(`true ${typed}`)) },
    read(".env"),
  );
  const { raw } = t.mock.requests.at(-1);
  for (const kept of [signature, png.toString("base64"), "demo-app", "true <SECRET:"])
    assert.ok(raw.includes(kept), kept);
  t.assertHidden([...env.secrets, typed], { jsonl: "" });
}

const scenarios = {
  "OpenAI responses: text and arguments are hidden, encrypted reasoning and images stay": (t) =>
    assertCoversApi(t, "responses"),

  "Google: text and arguments are hidden, thought signatures and images stay": (t) => assertCoversApi(t, "google_mock"),

  async "Anthropic: a moving cache marker does not uncover history"(t) {
    const env = dotenv();
    await t.begin({ files: { ".env": env.text }, provider: "anthropic_mock", config: REQUESTS_ONLY });
    await t.turn("Look.", read(".env"), bash("true"));
    await t.turn("Again.");
    assert.ok(JSON.stringify(t.lastRequest.messages.at(-1)).includes("cache_control"));
    assert.ok(!JSON.stringify(t.lastRequest.messages.slice(0, -1)).includes("cache_control"));
    t.assertHidden(env.secrets, { jsonl: "" });
  },

  async "a provider that an extension adds gets no secret, although it fires no event"(t) {
    const addProvider = (pi, _library, baseUrl) => {
      let registry;
      pi.on("session_start", (_event, ctx) => {
        registry = ctx.modelRegistry;
      });
      const cost = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };
      const models = [{ id: "mock", name: "mock", input: ["text"], cost, contextWindow: 100_000, maxTokens: 1000 }];
      const streamSimple = (model, context, options) =>
        registry
          .getProvider("completions")
          .streamSimple({ ...model, api: "openai-completions" }, context, { ...options, onPayload: undefined });
      pi.registerProvider("added", { baseUrl, apiKey: "mock", api: "added-api", models, streamSimple });
    };
    const [old, instructed, typed] = [githubToken(), githubToken(), githubToken()];
    const files = { "AGENTS.md": lines(instructed) };
    await t.begin({ files, config: REQUESTS_ONLY, later: addProvider, data: `${t.mock.url}/v1` });
    await t.resumeUnprotected(`${t.marker} ${old}`, "Noted.");
    await t.pi.send("set_model", { provider: "added", modelId: "mock" });
    await t.turn("Go on.", bash(`true ${typed}`));
    t.assertNotSent([old, instructed, typed]);
    t.assertStablePrefix();
  },

  async "pi-messages: the history under `context` is hidden, and what has been seen is not checked again"(t) {
    const token = githubToken();
    const measure = (pi) => {
      const { Instance } = WebAssembly;
      const lengths = [];
      const measured = (exported) => (session, pointer, length) => {
        lengths.push(length);
        return exported(session, pointer, length);
      };
      WebAssembly.Instance = class {
        constructor(...args) {
          const exports = Object.entries(new Instance(...args).exports);
          const wrap = ([name, value]) => [name, /^[^_]+redact-request$/.test(name) ? measured(value) : value];
          this.exports = Object.fromEntries(exports.map(wrap));
        }
      };
      pi.on("session_shutdown", () => void Object.assign(WebAssembly, { Instance }));
      pi.registerCommand("checked", { handler: (_args, ctx) => ctx.ui.notify(lengths.splice(0).join()) });
    };
    const respond = (response) => {
      const usage = { input: 1, output: 1, cacheRead: 0, cacheWrite: 0, totalTokens: 2, cost: { total: 0 } };
      response.end(`data: ${JSON.stringify({ type: "done", reason: "stop", usage })}\n\n`);
    };
    await t.begin({ provider: "pi_mock", config: REQUESTS_ONLY, earlier: measure });
    await t.turn(lines(t.marker, token, filler(5000)), { respond });
    assert.ok(Number(await t.pi.command("/checked")) > 50_000);
    await t.turn("Again.", { respond });
    assert.ok(Number(await t.pi.command("/checked")) < 5000);
    assert.match(JSON.stringify(t.lastRequest.context.messages), /<SECRET:github-token:.*Again/);
    t.assertNotSent([token]);
  },

  async "a router's unsigned reasoning is hidden, in the request and in the log"(t) {
    const token = githubToken();
    await t.begin();
    const reasoningDetails = [{ type: "reasoning.text", text: `It could be ${token}`, index: 0 }];
    await t.turn("Think.", { reasoningDetails, ...bash("true") });
    await t.turn("Go on.", { reasoningDetails: [{ ...reasoningDetails[0], text: "Harmless." }], ...bash("true") });
    assert.equal(t.lastRequest.messages.at(-2).reasoning_details[0].text, "Harmless.");
    t.assertHidden([token]);
  },

  async "Google: text that had to change goes without its signature, and other text keeps its own"(t) {
    const [token, kept, dropped] = [githubToken(), btoa(opaque()), btoa(opaque())];
    await t.begin({ provider: "google_mock" });
    await t.turn("One.", { text: "Harmless.", signature: kept });
    await t.turn("Two.", { text: `Try ${token}`, signature: dropped });
    await t.turn("Three.");
    assert.deepEqual(
      [kept, dropped].map((signature) => t.sent.includes(signature)),
      [true, false],
    );
    t.assertHidden([token]);
  },

  async "what the provider itself needs is kept, and unsigned thought steps are hidden"(t) {
    const [hosted, served, thought, signed] = [githubToken(), githubToken(), githubToken(), opaque() + opaque()];
    const url = `https://bucket.example.test/a.png?X-Amz-Expires=60&X-Amz-Signature=${signed}&token=${opaque()}`;
    const added = {
      tools: [{ type: "mcp", server_label: "vault", authorization: hosted }],
      mcp_servers: [{ type: "url", name: "vault", authorization_token: served }],
      input: [
        { role: "user", content: [{ type: "input_image", image_url: url }] },
        { type: "thought", summary: [{ type: "text", text: `Maybe ${thought}` }] },
      ],
    };
    const earlier = (pi, _library, added) =>
      pi.on("before_provider_request", ({ payload }) => ({ ...payload, ...added }));
    await t.begin({ provider: "responses", earlier, data: added });
    await t.turn("Look.");
    const { tools, mcp_servers, input } = t.lastRequest;
    assert.deepEqual([tools, mcp_servers, input[0]], [added.tools, added.mcp_servers, added.input[0]]);
    assert.match(input[1].summary[0].text, /^Maybe <SECRET:/);
  },

  async "Anthropic: thinking is dropped once a value before it turns out to be a secret, and later thinking stays"(t) {
    const password = opaque();
    const [before, bound, after] = ["before", "bound", "after"].map((thinking) => ({ thinking, signature: opaque() }));
    const sentThinking = () =>
      t.lastRequest.messages.flatMap(({ content }) => content).flatMap((part) => part.thinking ?? []);
    await t.begin({
      files: { "run.log": lines(password), "db.ini": lines(`password=${password}`) },
      provider: "anthropic_mock",
    });
    await t.turn("Look.", { thinking: [before], ...read("run.log") }, { thinking: [bound], text: "Odd." });
    await t.turn("Go on.");
    assert.deepEqual(sentThinking(), ["before", "bound"]);
    await t.turn("And this.", read("db.ini"), { thinking: [after], ...bash("true") });
    assert.ok(!t.mock.requests.at(-1).raw.includes(password));
    assert.deepEqual(sentThinking(), ["before", "after"]);
    await t.restart();
    await t.pi.send("set_model", { provider: "anthropic_mock", modelId: "mock" });
    await t.turn("Once more.");
    assert.deepEqual(sentThinking(), ["before", "after"]);
  },

  async "the sanitizer removes rejected fields for openai alone, and brings back no secret"(t) {
    const earlier = (pi, _library, token) =>
      pi.on("before_provider_request", ({ payload }) => ({
        ...payload,
        prompt_cache_retention: "24h",
        prompt_cache_key: "kept",
        input: [
          ...payload.input,
          { type: "reasoning", id: "rs_0", summary: [], content: [{ type: "reasoning_text", text: "rejected" }] },
          { role: "user", content: token },
        ],
      }));
    for (const [provider, modelId, isSanitized] of [
      ["openai", "gpt-5.6-mock", true],
      ["responses", "mock", false],
    ]) {
      const token = githubToken();
      await t.begin({ provider, modelId, earlier, data: token });
      await t.turn("Hello.", bash("true"));
      for (const { body } of t.mock.requests) {
        assert.equal("prompt_cache_retention" in body, !isSanitized);
        assert.equal("content" in body.input.at(-2), !isSanitized);
        assert.equal(body.prompt_cache_key, "kept");
      }
      t.assertHidden([token]);
    }
  },

  async "values that JSON cannot carry stay as they are, beside a redaction"(t) {
    const token = githubToken();
    await t.begin({
      data: token,
      earlier: (pi, _library, token) =>
        pi.on("before_provider_request", ({ payload }) => {
          globalThis.odd = {
            bytes: new Uint8Array([1, 2]),
            signal: new AbortController().signal,
            absent: undefined,
            big: 2n ** 80n,
          };
          return { ...payload, extra: { ...globalThis.odd, note: token } };
        }),
      later: (pi) =>
        pi.on("before_provider_request", ({ payload }) => {
          const kept = Object.keys(globalThis.odd).filter(
            (key) => key in payload.extra && payload.extra[key] === globalThis.odd[key],
          );
          return { ...payload, extra: { kept, note: payload.extra.note } };
        }),
    });
    await t.turn("Hello.", bash("true"));
    for (const { body } of t.mock.requests) assert.deepEqual(body.extra.kept, ["bytes", "signal", "absent", "big"]);
    t.assertHidden([token]);
  },

  async "a piece that changes in place between requests is checked again"(t) {
    const token = githubToken();
    await t.begin({
      data: token,
      earlier: (pi, _library, token) => {
        const extra = { notes: [] };
        const notes = ["harmless", token];
        pi.on("before_provider_request", ({ payload }) => {
          extra.notes[0] = notes.shift();
          return { ...payload, extra };
        });
      },
    });
    await t.turn("Hello.", bash("true"));
    assert.match(t.lastRequest.extra.notes[0], /^<SECRET:/);
  },
};

const newestOnly = {
  async "a stdio MCP server's results and descriptions are hidden, directly and in scripts"(t) {
    const [inResult, inDescription] = [githubToken(), githubToken()];
    const mcpConfig = path.join(t.rig.agent, "mcp.json");
    const server = {
      command: process.execPath,
      args: [`${import.meta.dirname}/../agents/support/mcp-server.mjs`, inResult, inDescription],
      exposure: "direct",
    };
    await t.begin({ files: { "note.txt": lines("hello") } });
    writeFile(mcpConfig, JSON.stringify({ mcpServers: { vault: server } }));
    try {
      await t.rig.launch("--tools", "codemode,mcp__vault__*");
      await t.followSession();
      const code = 'const result = await tools.mcp__vault__lookup({}); store("result", result); return result;';
      await t.turn("Look it up.", call("mcp__vault__lookup"), call("codemode", { code }));
      await t.turn("Again.");
      assert.match(t.results[0].content[0].text, /Found <SECRET:/);
      assert.match(t.shown, /"value":\s*"<SECRET:/);
      assert.match(t.sent, /For example <SECRET:/);
      t.assertHidden([inResult, inDescription]);
      t.assertStablePrefix();
    } finally {
      fs.rmSync(mcpConfig);
    }
    await t.rig.launch();
  },
};

inEveryPi(scenarios, { newestOnly });
