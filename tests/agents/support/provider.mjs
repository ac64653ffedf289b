// A scripted model provider on the loopback interface.
//
// A reply is { text?, calls?, thinking?, signature?, items?, tokens? }, or a function from the request body to one. A
// call is { name, args }, or { name, input } for a free-form tool. `items` are further Responses API output items, and
// `tokens` is the usage to report. `reasoningDetails` is a router's, for Chat Completions.
// `verdict` is auto mode's on the reply's calls: "not_flagged" unless it is "flagged" or "none".
// A reply of { respond(response) } writes the HTTP response itself.
import { once } from "node:events";
import http from "node:http";
import zlib from "node:zlib";
import { STREAMS } from "./streams.mjs";

export const call = (name, args = {}) => ({ calls: [{ name, args }] });
export const together = (...replies) => ({ calls: replies.flatMap((reply) => reply.calls) });

export class MockProvider {
  /** Gives the reply to a request that is no step of the script, such as one for a title. Otherwise nothing. */
  aside = () => undefined;
  #ids = 0;
  #server = http
    .createServer(async (request, response) => {
      try {
        await this.#answer(request, response);
      } catch (error) {
        this.errors.push(error.message);
        response.writeHead(400).end("{}");
      }
    })
    // A client that prefers WebSocket falls back to HTTP at once on this status.
    .on("upgrade", (_request, socket) => socket.end("HTTP/1.1 426 Upgrade Required\r\ncontent-length: 0\r\n\r\n"));

  async #answer(request, response) {
    const { url, headers } = request;
    const bytes = Buffer.concat(await Array.fromAsync(request));
    const raw = String(headers["content-encoding"] === "zstd" ? zlib.zstdDecompressSync(bytes) : bytes);
    const received = { url, headers, raw, isStep: false };
    this.requests.push(received);
    const [route] = url.split("?");
    if (route.endsWith("/count_tokens")) {
      return response.writeHead(200, { "content-type": "application/json" }).end('{"input_tokens":10}');
    }
    const [, stream] = Object.entries(STREAMS).find(([ending]) => route.endsWith(ending)) ?? [];
    if (!stream) return response.writeHead(404).end("{}");

    received.body = JSON.parse(received.raw);
    const aside = this.aside(received.body);
    received.isStep = aside === undefined;
    const next = aside ?? this.script.shift() ?? this.fallback;
    const reply = typeof next === "function" ? await next(received.body) : next;
    if (reply.respond) return reply.respond(response);
    const frames = stream(reply, (kind) => `${kind}_${++this.#ids}`, received.body);
    // On a busy machine, a kept connection can time out just as the agent reuses it.
    const connection = this.keepsAlive ? "keep-alive" : "close";
    response.writeHead(200, { "content-type": "text/event-stream", connection }).end(frames);
  }

  /** The bodies of the requests that were steps of the conversation. */
  get steps() {
    return this.requests.filter((request) => request.isStep).map((request) => request.body);
  }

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
}
