// A scripted model provider on the loopback interface, for four APIs.
// A reply is { text?, calls?: [{ name, args }], thinking?, signature? }, or a function from the request body to one.
import { once } from "node:events";
import http from "node:http";

export const call = (name, args = {}) => ({ calls: [{ name, args }] });
export const together = (...replies) => ({ calls: replies.flatMap((reply) => reply.calls) });
export const read = (file, paging) => call("read", { path: file, ...paging });
export const bash = (command) => call("bash", { command });
export const write = (file, content) => call("write", { path: file, content });
export const edit = (file, oldText, newText) => call("edit", { path: file, edits: [{ oldText, newText }] });

function completionsStream({ text, calls = [] }, newId) {
  const tool_calls = calls.map(({ name, args }, index) => ({
    index,
    id: newId("call"),
    type: "function",
    function: { name, arguments: JSON.stringify(args) },
  }));
  const frame = (choice) =>
    `data: ${JSON.stringify({ id: "mock", object: "chat.completion.chunk", choices: [{ index: 0, ...choice }] })}\n\n`;
  return (
    frame({ delta: { role: "assistant", content: text, ...(calls.length > 0 && { tool_calls }) } }) +
    frame({ delta: {}, finish_reason: calls.length > 0 ? "tool_calls" : "stop" }) +
    "data: [DONE]\n\n"
  );
}

function anthropicStream({ text, calls = [], thinking = [] }, newId) {
  const frame = (type, rest) => `event: ${type}\ndata: ${JSON.stringify({ type, ...rest })}\n\n`;
  let index = -1;
  const block = (content_block, ...deltas) =>
    frame("content_block_start", { index: ++index, content_block }) +
    deltas.map((delta) => frame("content_block_delta", { index, delta })).join("") +
    frame("content_block_stop", { index });
  const usage = { input_tokens: 10, output_tokens: 5 };
  return [
    frame("message_start", {
      message: { id: newId("msg"), type: "message", role: "assistant", model: "mock", content: [], usage },
    }),
    ...thinking.map((part) =>
      part.type === "redacted_thinking"
        ? block(part)
        : block(
            { type: "thinking", thinking: "", signature: "" },
            { type: "thinking_delta", thinking: part.thinking },
            { type: "signature_delta", signature: part.signature },
          ),
    ),
    text ? block({ type: "text", text: "" }, { type: "text_delta", text }) : "",
    ...calls.map(({ name, args }) =>
      block(
        { type: "tool_use", id: newId("toolu"), name, input: {} },
        { type: "input_json_delta", partial_json: JSON.stringify(args) },
      ),
    ),
    frame("message_delta", { delta: { stop_reason: calls.length > 0 ? "tool_use" : "end_turn" }, usage }),
    frame("message_stop"),
  ].join("");
}

function responsesStream({ text, calls = [], signature }, newId) {
  const items = calls.map(({ name, args }) => ({
    type: "function_call",
    id: newId("fc"),
    call_id: newId("call"),
    name,
    arguments: JSON.stringify(args),
  }));
  if (text)
    items.unshift({ type: "message", id: newId("msg"), role: "assistant", content: [{ type: "output_text", text }] });
  if (signature) items.unshift({ type: "reasoning", id: newId("rs"), summary: [], encrypted_content: signature });
  const events = items.flatMap((item, output_index) => [
    { type: "response.output_item.added", output_index, item },
    { type: "response.output_item.done", output_index, item },
  ]);
  events.push({ type: "response.completed", response: { id: newId("resp"), status: "completed", output: items } });
  return events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join("");
}

function googleStream({ text, calls = [], signature }) {
  const parts = [
    ...(text ? [{ text }] : []),
    ...calls.map((functionCall) => ({ functionCall, thoughtSignature: signature })),
  ];
  return `data: ${JSON.stringify({ candidates: [{ content: { role: "model", parts }, finishReason: "STOP" }] })}\n\n`;
}

const STREAMS = {
  "/chat/completions": completionsStream,
  "/messages": anthropicStream,
  "/responses": responsesStream,
  ":streamGenerateContent": googleStream,
};

export class MockProvider {
  #ids = 0;
  #server = http.createServer(async (request, response) => {
    const raw = Buffer.concat(await Array.fromAsync(request)).toString();
    try {
      const [, stream] = Object.entries(STREAMS).find(([route]) => request.url.includes(route));
      const body = JSON.parse(raw);
      this.requests.push({ raw, body });
      const next = this.script.shift() ?? this.fallback;
      const frames = stream(typeof next === "function" ? await next(body) : next, (kind) => `${kind}_${++this.#ids}`);
      // On a busy machine, a kept connection can time out just as Pi reuses it.
      const connection = this.keepsAlive ? "keep-alive" : "close";
      response.writeHead(200, { "content-type": "text/event-stream", connection }).end(frames);
    } catch (error) {
      this.errors.push(error.message);
      response.writeHead(400).end("{}");
    }
  });

  reset() {
    Object.assign(this, { requests: [], errors: [], script: [], fallback: { text: "done" }, keepsAlive: false });
  }

  async start() {
    this.reset();
    await once(this.#server.listen(0, "127.0.0.1"), "listening");
    this.url = `http://127.0.0.1:${this.#server.address().port}`;
  }

  stop() {
    this.#server.closeAllConnections();
    this.#server.close();
  }

  /** Pi's `models.json` for this provider. */
  get models() {
    const provider = (api, baseUrl, reasoning, id = "mock") => ({
      api,
      baseUrl,
      apiKey: "mock",
      models: [{ id, input: ["text", "image"], reasoning }],
    });
    return {
      providers: {
        completions: provider("openai-completions", `${this.url}/v1`, false),
        anthropic_mock: provider("anthropic-messages", this.url, true),
        responses: provider("openai-responses", `${this.url}/v1`, true),
        google_mock: provider("google-generative-ai", this.url, true),
        openai: provider("openai-responses", `${this.url}/v1`, true, "gpt-5.6-mock"),
      },
    };
  }
}

/** The text of the newest tool result in a chat-completions request. */
export const lastResult = (body) => body.messages.findLast((message) => message.role === "tool")?.content ?? "";
