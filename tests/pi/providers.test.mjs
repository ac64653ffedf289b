// Requests to each provider API, and results from beyond Pi's own tools.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { bash, read } from "../agents/drivers/pi.mjs";
import { baitedBase64, baitedPng, dotenv, githubToken, lines } from "../agents/support/data.mjs";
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
