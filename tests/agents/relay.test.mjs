// The proxy that reviews calls in replies, on each API that has an SDK here. Gemini's is mostly tested in Gemini CLI.
import assert from "node:assert/strict";
import { once } from "node:events";
import { COMMAND } from "./drivers/codex.mjs";
import { SdkRig } from "./drivers/sdk-agent.mjs";
import { dailyWork } from "./scenarios/daily-work.mjs";
import { leaks } from "./scenarios/leaks.mjs";
import { realCommands } from "./scenarios/real-commands.mjs";
import { whereabouts } from "./scenarios/whereabouts.mjs";
import { baitedBase64, dotenv, lines, opaque } from "./support/data.mjs";
import { call, together } from "./support/provider.mjs";
import { STREAMS } from "./support/streams.mjs";
import { inAgent } from "./support/trial.mjs";

const ROUTES = { Chat: "/chat/completions", Messages: "/messages", Responses: "/responses" };
const EVENTS = { "content-type": "text/event-stream" };

/** Opens a session in a repository, in which the model has read `.env`. */
async function afterReading(t, options) {
  const env = dotenv(t.marker);
  await t.begin({ files: { ".gitignore": lines(".env*"), ".env": env.text }, ...options });
  await t.turn("Look.", t.read(".env"));
  return { token: env.secrets[0], shown: t.shownFor("GITHUB_TOKEN") };
}

/** The last request holds nothing of what only the agent was given. */
function assertNoTrace(t) {
  const { tools: _, ...request } = t.lastRequest;
  assert.doesNotMatch(JSON.stringify(request), /call_cg|ask_user|context_gateway_refused|User (responded|cancelled)/);
}

/** What makes a reply's reasoning signed, and what the request must then hold right before the reply's text. */
function signed(api) {
  const seal = baitedBase64();
  const thinking = [{ type: "thinking", thinking: "Let me see.", signature: seal }];
  return { seal, reasoning: api === "Messages" ? { thinking } : { signature: seal } };
}

/** The provider sends `start`, which has text and then a call, and ends or breaks the connection. */
async function assertCutCallNeverComes(t, route, start) {
  for (const cut of [(response) => response.end(), (response) => response.destroy()]) {
    const textHasCome = new AbortController();
    const respond = async (response) => {
      response.writeHead(200, EVENTS).write(start);
      await once(textHasCome.signal, "abort");
      cut(response);
    };
    t.mock.script = [{ respond }];
    const reply = await fetch(t.rig.baseUrl + route, { method: "POST", body: "{}" });
    let received = "";
    await assert.rejects(async () => {
      for await (const text of reply.body.pipeThrough(new TextDecoderStream())) {
        received += text;
        if (received.includes("Writing now.")) textHasCome.abort();
      }
    });
    assert.ok(received.includes("Writing now.") && !/"create"|\.env\.local/.test(received), received);
  }
}

const relaying = (api) => ({
  async "two questions in one reply put off all its calls, which then run in order"(t) {
    const { token, shown } = await afterReading(t);
    const asked = [];
    t.rig.user.answer = ({ options }) => {
      asked.push(t.changed("order.txt"));
      return options.find((option) => option === (asked.length === 1 ? "Once" : "No"));
    };
    const calls = together(t.shell("echo one > order.txt"), t.write("a.md", shown), t.write("b.md", shown));
    await t.turn("Note it.", { text: "Noting.", ...calls });
    assert.deepEqual(asked, [undefined, undefined]);
    assert.deepEqual(["order.txt", "a.md", "b.md"].map(t.changed, t), ["one\n", token, undefined]);
    assert.deepEqual(t.rig.results(t.lastRequest).slice(1, 3), ["", "Saved."]);
    assert.match(t.shown, /^Context Gateway refused/);
    assert.equal(t.mock.steps.length, 4);
    assertNoTrace(t);

    await t.restart();
    await t.turn("Thanks.");
    t.assertStablePrefix();
    t.assertNotSent([token]);
  },

  async "a question that is dismissed runs no call of its reply, and the model is told"(t) {
    const { shown } = await afterReading(t);
    await t.turn("Note it.", together(t.shell("touch ran"), t.write("a.md", shown)));
    assert.deepEqual([t.changed("ran"), t.changed("a.md")], [undefined, undefined]);
    assert.match(t.shown, /No call of this reply was run/);
    assertNoTrace(t);
  },

  async "an answer that only begins like a yes is none"(t) {
    const { shown } = await afterReading(t);
    t.rig.user.answer = () => "Once we have talked about it";
    await t.turn("Note it.", t.write("a.md", shown));
    assert.equal(t.changed("a.md"), undefined);
  },

  async "signed reasoning stays in front of its call, through a question"(t) {
    const { shown } = await afterReading(t);
    const { seal, reasoning } = signed(api);
    t.answerWith(/once/i);
    await t.turn("Note it.", { ...reasoning, ...t.write("a.md", shown) });
    const [own, result] = [t.rig.history(t.lastRequest).slice(api === "Messages" ? -2 : -3, -1), t.shown];
    assert.ok(JSON.stringify(own).includes(seal) && JSON.stringify(own).includes(shown));
    assert.equal(result, "Saved.");
    assertNoTrace(t);
  },

  async "text arrives before its reply has ended, and a call that is cut never does"(t) {
    const { shown } = await afterReading(t);
    const whole = STREAMS[ROUTES[api]]({ text: "Writing now.", ...t.write(".env.local", shown) }, (kind) => kind);
    const end = whole.indexOf("\n\n", whole.indexOf(shown)) + 2;
    await assertCutCallNeverComes(t, ROUTES[api], whole.slice(0, end));
  },

  async "a reply may come a byte at a time, with either line end"(t) {
    const { token, shown } = await afterReading(t);
    const whole = STREAMS[ROUTES[api]]({ text: "Één", ...t.write(".env.local", `K=${shown}`) }, (kind) => kind);
    const respond = async (response) => {
      response.writeHead(200, EVENTS);
      for (const byte of Buffer.from(whole.replaceAll("\n", "\r\n"))) {
        await new Promise((resolve) => response.write(Buffer.of(byte), resolve));
      }
      response.end();
    };
    await t.turn("Copy it.", { respond });
    assert.equal(t.changed(".env.local"), `K=${token}`);
    assert.ok(JSON.stringify(t.lastRequest).includes("Één"));
  },
});

const onlyInResponses = {
  async "a patch in plain text is refused, and comes back as the model wrote it"(t) {
    await afterReading(t);
    const input = lines(
      "*** Begin Patch",
      "*** Add File: .env",
      "+K=&lt;SECRET:token:0123456789ab&gt;",
      "*** End Patch",
    );
    await t.turn("Patch it.", { calls: [{ name: "apply_patch", input }] });
    const [own, result] = t.lastRequest.input.slice(-2);
    assert.deepEqual([own.type, own.input, own.arguments], ["custom_tool_call", input, undefined]);
    assert.deepEqual([result.type, result.call_id], ["custom_tool_call_output", own.call_id]);
    assert.match(result.output, /^Context Gateway refused/);
  },

  async "a reply that is not streamed is reviewed too, and a tool has the role that the config gives it"(t) {
    const config = { tools: { save: { role: "write", path: "file", content: "body" } } };
    const { token, shown } = await afterReading(t, { config });
    const body = async (name) => {
      const [{ args }] = call(name, { file: ".env.local", body: `K=${shown}`, note: opaque() }).calls;
      const output = [{ type: "function_call", call_id: "1", name, arguments: JSON.stringify(args) }];
      t.mock.script = [{ respond: (response) => response.end(JSON.stringify({ output })) }];
      const reply = await fetch(`${t.rig.baseUrl}/responses`, { method: "POST", body: "{}" });
      return JSON.parse((await reply.json()).output[0].arguments).body;
    };
    assert.deepEqual([await body("save"), await body("keep")], [`K=${token}`, undefined]);
  },

  async "a request whose calls could not be reviewed is not sent"(t) {
    await t.begin();
    const tools = [{ name: "bash" }];
    for (const [route, request, reason] of [
      ["/api/chat", { tools }, /its API is none of/],
      ["/chat/completions", { functions: tools }, /Declare them as `tools`/],
      ["/responses", { tools, background: true }, /in the background/],
    ]) {
      const reply = await fetch(t.rig.baseUrl + route, { method: "POST", body: JSON.stringify(request) });
      assert.match((await reply.json()).error.message, reason);
    }
    assert.deepEqual(t.mock.requests, []);
  },
};

// The mock answers only the routes that it knows. Replies on this one are all written with `respond`.
STREAMS[":generateContent"] = () => assert.fail("this route is not streamed");

/** By route: a whole reply with one call, and the arguments of the call in such a reply. */
const UNSTREAMED = {
  "/chat/completions": {
    reply(name, args) {
      const tool_calls = [{ id: "1", type: "function", function: { name, arguments: JSON.stringify(args) } }];
      return { choices: [{ index: 0, message: { role: "assistant", tool_calls }, finish_reason: "tool_calls" }] };
    },
    args: ({ choices }) => JSON.parse(choices[0].message.tool_calls[0].function.arguments),
  },
  "/messages": {
    reply: (name, input) => ({
      type: "message",
      role: "assistant",
      content: [{ type: "tool_use", id: "1", name, input }],
      stop_reason: "tool_use",
    }),
    args: ({ content }) => content[0].input,
  },
  "/models/mock:generateContent": {
    reply: (name, args) => ({
      candidates: [{ content: { role: "model", parts: [{ functionCall: { name, args } }] }, finishReason: "STOP" }],
    }),
    args: ({ candidates }) => candidates[0].content.parts[0].functionCall.args,
  },
};

/** These post to the proxy themselves, so they run once. */
const withoutSdk = {
  async "a Chat, Messages or Gemini reply that is not streamed is restored or asked about"(t) {
    const { token, shown } = await afterReading(t);
    for (const [route, api] of Object.entries(UNSTREAMED)) {
      const relayed = async (file) => {
        const [{ name, args }] = t.write(file, `K=${shown}`).calls;
        t.mock.script = [{ respond: (response) => response.end(JSON.stringify(api.reply(name, args))) }];
        return (await fetch(t.rig.baseUrl + route, { method: "POST", body: "{}" })).json();
      };
      assert.equal(api.args(await relayed(".env.local")).file_text, `K=${token}`, route);
      assert.match(api.args(await relayed("notes.md")).message, /would go to the file notes\.md:\s+K=<SECRET:/, route);
    }
  },

  async "a Gemini stream that is cut gives its text, and none of its calls"(t) {
    const { shown } = await afterReading(t);
    const event = (part) =>
      `data: ${JSON.stringify({ candidates: [{ content: { role: "model", parts: [part] } }] })}\n\n`;
    const [text, call] = [{ text: "Writing now." }, { functionCall: t.write(".env.local", shown).calls[0] }].map(event);
    for (const sent of [call, call.slice(0, -20)]) {
      await assertCutCallNeverComes(t, "/models/mock:streamGenerateContent?alt=sse", text + sent);
    }
  },

  async "a program is not started while OPENAI_API_BASE could take it around the proxy"(t) {
    await t.begin();
    const child = t.rig.spawn(COMMAND, ["run", "--", "sh", "-c", ": > started"], { OPENAI_API_BASE: t.mock.url });
    const [status] = await child.closed;
    assert.deepEqual([status, t.changed("started")], [2, undefined]);
    assert.match(child.errors, /OPENAI_API_BASE.*Unset it/);
  },
};

for (const api of Object.keys(ROUTES)) {
  const shared = { ...leaks, ...dailyWork, ...realCommands, ...whereabouts };
  const scenarios = {
    ...relaying(api),
    ...(api === "Responses" && onlyInResponses),
    ...(api === "Chat" && withoutSdk),
    ...shared,
  };
  const skip =
    api === "Chat" ? { "signed reasoning stays in front of its call, through a question": "it has none" } : {};
  inAgent(`An agent on the ${api} API`, () => new SdkRig(api), scenarios, { skip });
}
