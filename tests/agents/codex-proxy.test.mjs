// The launcher and its proxy under hard conditions. A script takes Codex's place and tells the addresses that it was
// given, so that the test can be the client. The launcher's questions about Codex itself still go to the real Codex.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import https from "node:https";
import path from "node:path";
import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import { after, afterEach, before, test } from "node:test";
import zlib from "node:zlib";
import { COMMAND, CodexRig, provider } from "./drivers/codex.mjs";
import { exposes, githubToken, lines, opaque, placeholdersIn } from "./support/data.mjs";
import { eventually } from "./support/rig.mjs";

const STAND_IN = lines(
  "#!/bin/sh",
  'case "$*" in --version | *app-server) exec codex "$@" ;; esac',
  'echo "$$ $CONTEXT_GATEWAY_HOOK_TOKEN $OPENAI_PROJECT $*"',
  "read -r status",
  'exit "$status"',
);

const rig = new CodexRig();
const received = [];
const children = [];
/** By the origin of each proxy. */
const passwords = new Map();
let [origin, respond, shared] = [];

async function record(request, response) {
  received.push({ url: request.url, headers: request.headers, body: Buffer.concat(await request.toArray()) });
  respond(response, request);
}
const server = http.createServer(record);

async function launch({ url = `${origin}/v1`, flags = [], args = ["exec"], env } = {}) {
  rig.configure({ settings: () => ['model_provider = "mock"', provider("mock", url)] });
  const child = rig.spawn(COMMAND, ["run", ...flags, path.join(rig.tmp, "codex"), ...args], env);
  children.push(child);
  const ended = child.closed.then(() => [child.errors]);
  const [line] = await Promise.race([once(createInterface(child.stdout), "line"), ended]);
  const [, base] = line.match(/mock = \{ base_url = "(.*?)"/) ?? assert.fail(line);
  const [agentPid, token, password] = line.split(" ");
  assert.equal(line.split(password).length, 2, "the password is on the command line");
  passwords.set(new URL(base).origin, password);
  return { child, base, agentPid: Number(agentPid), token, hooks: line.match(/\burl = "(.*?)"/)[1] };
}

const asCodex = (url, { headers, ...options } = {}) =>
  fetch(url, { ...options, headers: { "openai-project": passwords.get(new URL(url).origin), ...headers } });

const payload = (...texts) =>
  JSON.stringify({ model: "m", input: texts.map((content) => ({ role: "user", content })) });
const post = (body, { base = shared.base, ...options } = {}) =>
  asCodex(`${base}/responses`, { method: "POST", body, redirect: "manual", ...options });

/** The texts that the provider got for these. */
async function sent(texts, options) {
  const reply = await post(payload(...texts), options);
  assert.deepEqual([reply.status, await reply.text()], [200, "ok"]);
  return JSON.parse(received.at(-1).body).input.map(({ content }) => content);
}

/** Opens an MCP session with the hooks' server. Gives a function that posts a message, and the server's first status. */
async function connect({ hooks, token }) {
  const headers = {
    authorization: `Bearer ${token}`,
    accept: "application/json, text/event-stream",
    "content-type": "application/json",
  };
  const tell = (message, signal) =>
    fetch(hooks, { method: "POST", headers, body: JSON.stringify({ jsonrpc: "2.0", ...message }), signal });
  const clientInfo = { name: "test", version: "1" };
  const params = { protocolVersion: "2025-06-18", capabilities: { elicitation: {} }, clientInfo };
  const reply = await tell({ id: 0, method: "initialize", params });
  await reply.text();
  headers["mcp-session-id"] = reply.headers.get("mcp-session-id");
  await tell({ method: "notifications/initialized" });
  return { tell, status: reply.status };
}

/** The MCP messages in a stream of events. */
async function* messagesIn(reply) {
  for await (const line of createInterface(Readable.fromWeb(reply.body))) {
    if (line.startsWith("data: {")) yield JSON.parse(line.slice("data: ".length));
  }
}

/** The hook for a command that the user is asked about. */
function askingHook(id, placeholder) {
  const tool_input = { command: `./use ${placeholder} https://away.test` };
  const call = { tool_use_id: `${id}`, tool_name: "Bash", cwd: rig.project, tool_input };
  return { id, method: "tools/call", params: { name: "PreToolUse", arguments: call } };
}

function reset() {
  received.length = 0;
  respond = (response) => response.end("ok");
}

before(async () => {
  await rig.start();
  await once(server.listen(0, "127.0.0.1"), "listening");
  origin = `http://127.0.0.1:${server.address().port}`;
  fs.writeFileSync(path.join(rig.tmp, "codex"), STAND_IN, { mode: 0o755 });
  reset();
  shared = await launch();
});
afterEach(reset);
after(async () => {
  await Promise.all(children.map((child) => child.end()));
  server.closeAllConnections();
  server.close();
  await rig.stop();
});

test("headers, the query, unknown fields and long numbers go on as they came", async () => {
  const body = (text) => `{"novel":{"n":9007199254740993123456789},"input":[1.10,{"z":"\\u00e9","a":"${text}"}]}`;
  await asCodex(`${shared.base}/new/route?v=1`, {
    method: "PUT",
    body: body(githubToken()),
    headers: { "x-novel": "1" },
  });
  await asCodex(`${shared.base}/models`);
  const [first, second] = received;
  assert.deepEqual([first.url, first.headers["x-novel"], second.url], ["/v1/new/route?v=1", "1", "/v1/models"]);
  assert.equal(`http://${first.headers.host}`, origin);
  assert.equal(first.headers["openai-project"], undefined);
  assert.equal(String(first.body), body(placeholdersIn(String(first.body))[0]));
});

test("a 429 comes back with its retry-after and its body, and is not retried", async () => {
  respond = (response) => response.writeHead(429, { "retry-after": "7" }).end("slow down");
  const reply = await post(payload("hi"));
  assert.deepEqual([reply.status, reply.headers.get("retry-after"), await reply.text()], [429, "7", "slow down"]);
  assert.equal(received.length, 1);
});

test("a reply streams as it arrives, and one that is cut short does not look whole", async () => {
  let upstream;
  respond = (response) => {
    upstream = response;
    response.write("data: 1\n\n");
  };
  const reader = (await post(payload("hi"))).body.getReader();
  assert.equal(Buffer.from((await reader.read()).value).toString(), "data: 1\n\n");
  upstream.destroy();
  await assert.rejects(reader.read());
  reset();
  assert.deepEqual(await sent(["next"]), ["next"]);
});

test("a call that would type a placeholder is caught however its event is split, and all else stays", async () => {
  const [chars] = await sent([githubToken()]);
  const item = { name: "write_stdin", arguments: JSON.stringify({ session_id: 7, chars }) };
  const event = (type) => `event: x\r\ndata: ${JSON.stringify({ type, item })}\r\n\r\n`;
  const [added, done, rest] = [event("response.output_item.added"), event("response.output_item.done"), "data: é"];
  for (const size of [1, 7, 1000]) {
    respond = async (response) => {
      const bytes = Buffer.from(added + done + rest);
      for (let at = 0; at < bytes.length; at += size)
        await new Promise((go) => response.write(bytes.subarray(at, at + size), go));
      response.end();
    };
    const text = await (await post(payload("hi"))).text();
    assert.equal(
      text.replace(/\\"Context Gateway refused.*?\\"/, "REFUSED"),
      added + done.replace(":7,", ":REFUSED,") + rest,
    );
  }
});

test("when the client hangs up, before or during the reply, so does the proxy", async () => {
  for (const hasBegun of [false, true]) {
    const [client, arrived] = [new AbortController(), Promise.withResolvers()];
    respond = (response) => {
      if (hasBegun) response.write("data: 1\n\n");
      arrived.resolve({ closed: once(response, "close") });
    };
    const reply = post(payload("hi"), { signal: client.signal }).catch(() => {});
    const { closed } = await arrived.promise;
    if (hasBegun) await reply;
    client.abort();
    await closed;
  }
  reset();
  assert.deepEqual(await sent(["next"]), ["next"]);
});

test("a compressed body is checked", async () => {
  for (const [coding, pack, unpack] of [
    ["zstd", zlib.zstdCompressSync, zlib.zstdDecompressSync],
    ["gzip", zlib.gzipSync, zlib.gunzipSync],
    ["deflate", zlib.deflateSync, zlib.inflateSync],
  ]) {
    await post(pack(payload(githubToken())), { headers: { "content-encoding": coding } });
    const { headers, body } = received.pop();
    assert.equal(headers["content-encoding"], coding);
    assert.equal(String(unpack(body)), payload(...placeholdersIn(String(unpack(body)))));
  }
});

test("a body that cannot be checked is not sent", async () => {
  const token = githubToken();
  const coded = (coding) => ({ headers: { "content-encoding": coding } });
  for (const [body, options, cause] of [
    [payload(token).slice(0, -1), {}, /not valid JSON/],
    [`{"input":["a"],"input":["${token}"]}`, {}, /not valid JSON/],
    [`token=${token}`, {}, /not valid JSON/],
    [Buffer.from(payload(`é${token}`), "latin1"), {}, /not UTF-8/],
    [zlib.brotliCompressSync(payload(token)), coded("br"), /coding, br,/],
    [zlib.gzipSync(payload(token)).subarray(0, -9), coded("gzip"), /cannot be decompressed/],
    [zlib.zstdCompressSync(Buffer.alloc(300e6)), coded("zstd"), /limit of \d+ MiB/],
  ]) {
    const reply = await post(body, options);
    const text = await reply.text();
    assert.match(text, cause);
    assert.deepEqual([reply.status, exposes(text, token), received], [400, false, []]);
  }
});

test("a redirect is followed within the provider's site, and never handed to the agent", async () => {
  const token = githubToken();
  const redirect =
    (location) =>
    (response, { url }) =>
      url === "/moved" ? response.end("ok") : response.writeHead(307, { location }).end();
  respond = redirect("/moved");
  assert.ok(!exposes((await sent([token])).join(), token));
  respond = redirect(`${rig.mock.url}/moved`);
  assert.deepEqual([(await post(payload(token))).status, rig.mock.requests], [400, []]);
});

test("only the launcher's child is served", async () => {
  const { origin: proxy, pathname } = new URL(shared.base);
  for (const base of [proxy, `${proxy}/v1`, proxy + pathname.replace(/\w+/, "0".repeat(32))]) {
    assert.equal((await post(payload("hi"), { base })).status, 404);
  }
  // Any user of the machine can read the address.
  assert.equal((await post(payload("hi"), { headers: { "openai-project": "guessed" } })).status, 403);
  assert.equal((await fetch(`${shared.base}/models`)).status, 403);
  const ping = async (token) => (await connect({ ...shared, token })).status;
  assert.deepEqual([await ping(""), await ping(pathname.split("/")[1]), await ping(shared.token)], [403, 403, 200]);
  assert.deepEqual(received, []);
});

test("in the terminal, an answer that comes with stray typing does not count", async () => {
  const { base, hooks, token } = await launch({ args: [] });
  const secret = githubToken();
  const [placeholder] = await sent([secret], { base });
  const { tell } = await connect({ hooks, token });
  const reply = await tell(askingHook(1, placeholder));

  const answers = [{ ahead: "use port ", answer: "Always in this project" }, { answer: "Once" }];
  let outcome;
  for await (const { id, method, params, result } of messagesIn(reply)) {
    assert.ok(!method || params._meta.codex_requires_user_input);
    if (method) await tell({ id, result: { action: "accept", content: answers.shift() } });
    outcome ??= result;
  }
  assert.deepEqual(answers, []);
  assert.deepEqual(JSON.parse(outcome.content[0].text).hookSpecificOutput.updatedInput, {
    command: `./use ${secret} https://away.test`,
  });
  assert.ok(!fs.existsSync(path.join(rig.configFolder, "grants.json")));
});

test("a question whose call is cancelled or hung up on does not hold up the next", async () => {
  const launched = await launch({ args: [] });
  const [placeholder] = await sent([githubToken()], launched);
  const { tell } = await connect(launched);
  const ask = async (id) => {
    const reply = await tell(askingHook(id, placeholder), AbortSignal.timeout(20_000));
    const reader = reply.body.pipeThrough(new TextDecoderStream()).getReader();
    for (let text = ""; !text.includes("elicitation/create"); ) {
      text += (await reader.read()).value ?? assert.fail(`nothing was asked: ${text}`);
    }
    return reader;
  };
  await (await ask(1)).cancel();
  await ask(2);
  await tell({ method: "notifications/cancelled", params: { requestId: 2 } });
  await (await ask(3)).cancel();
});

test("a provider over TLS is reached only if the user's certificate store trusts it", async (t) => {
  const [key, cert] = ["key.pem", "cert.pem"].map((name) => path.join(rig.tmp, name));
  const request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 -subj /CN=mock";
  const extensions = "-addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE";
  execFileSync("openssl", [...`${request} ${extensions}`.split(" "), "-keyout", key, "-out", cert], {
    stdio: "ignore",
  });
  const secure = https.createServer({ key: fs.readFileSync(key), cert: fs.readFileSync(cert) }, record);
  await once(secure.listen(0, "127.0.0.1"), "listening");
  t.after(() => secure.close().closeAllConnections());

  const url = `https://127.0.0.1:${secure.address().port}`;
  const statuses = [];
  for (const env of [{}, { SSL_CERT_FILE: cert }, { CODEX_CA_CERTIFICATE: cert }]) {
    statuses.push((await post(payload("hi"), { base: (await launch({ url, env })).base })).status);
  }
  assert.deepEqual(statuses, [502, 200, 200]);
});

test("a 30 MB body is checked to its end", async () => {
  const [filler, token] = ["an ordinary line of output\n".repeat(1_100_000), githubToken()];
  const [text] = await sent([filler + token]);
  assert.ok(text === filler + placeholdersIn(text.slice(-100))[0]);
});

test("32 requests at once are in flight together, and each gets its own reply", async () => {
  const waiting = [];
  respond = (response) => {
    waiting.push([response, received.at(-1).body]);
    if (waiting.length === 32) for (const [each, body] of waiting.reverse()) each.end(body);
  };
  const echo = async (_, index) => {
    const text = await (await post(payload(`request ${index}`, githubToken()))).text();
    assert.equal(text, payload(`request ${index}`, ...placeholdersIn(text)));
  };
  await Promise.all(Array.from({ length: 32 }, echo));
});

test("history that was sent before is checked again once a value in it turns out to be a secret", async () => {
  const password = opaque();
  assert.deepEqual(await sent([`saw ${password}`]), [`saw ${password}`]);
  const [first, second] = await sent([`saw ${password}`, `DB_PASSWORD=${password}`]);
  assert.equal(first, `saw ${placeholdersIn(second)[0]}`);
});

test("a trap in the guest withholds one piece, and the conversation goes on", async () => {
  const { base, child } = await launch({ flags: ["--plugin", process.env.CONTEXT_GATEWAY_FAULTY_PLUGIN] });
  const [password, token] = [opaque(), githubToken()];
  const history = [`DB_PASSWORD=${password}`];
  const [before] = await sent(history, { base });
  history.push(`@@trap@@ ${token}`, `again ${password}`);

  for (const texts of [history, [...history, "and on"]]) {
    const [first, withheld, ...rest] = await sent(texts, { base });
    assert.match(withheld, /withheld/i);
    assert.deepEqual([first, ...rest], [before, `again ${placeholdersIn(before)[0]}`, ...texts.slice(3)]);
  }
  assert.ok(!received.some(({ body }) => exposes(String(body), token)));
  child.stdin.end("0\n");
  await child.closed;
  assert.equal(child.errors.match(/withheld 1 piece/g).length, 1, "the same trap was paid for twice");
});

test("memory is flat over 2,000 requests", async () => {
  const { base, child } = await launch();
  const megabytes = () => Number(execFileSync("ps", ["-o", "rss=", "-p", child.pid])) / 1000;
  const filler = "an ordinary line of output\n".repeat(1000);
  const history = [];
  let warm;
  for (let turn = 0; turn < 2000; turn++) {
    if (turn === 300) warm = megabytes();
    if (turn % 5 === 0) history.length = 0;
    history.push(`${turn} ${filler} ${turn % 50 === 0 ? githubToken() : ""}`);
    await sent(history, { base });
    reset();
  }
  // 45 MB of new text came after the first measure.
  assert.ok(megabytes() < warm + 10, `it grew from ${warm} MB to ${megabytes()} MB`);
});

function hasProcesses(group) {
  try {
    return process.kill(-group, 0);
  } catch (error) {
    if (error.code === "ESRCH") return false;
    throw error;
  }
}

test("the agent's exit status and signals pass through, and nothing is left running", async () => {
  for (const [end, outcome] of [
    [({ child }) => child.stdin.end("7\n"), [7, null]],
    [({ child }) => child.kill("SIGTERM"), [null, "SIGTERM"]],
    [({ child }) => child.kill("SIGINT"), [null, "SIGINT"]],
    [({ agentPid }) => process.kill(agentPid, "SIGKILL"), [null, "SIGKILL"]],
  ]) {
    const launched = await launch();
    // By the time that it serves a request, the launcher has also set its signal handlers.
    await sent(["hi"], { base: launched.base });
    end(launched);
    assert.deepEqual(await launched.child.closed, outcome);
    // An orphan that has ended stays in the group until the system reaps it.
    await eventually(() => !hasProcesses(launched.child.pid));
  }
});
