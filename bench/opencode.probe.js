// A plugin that loads the package as OpenCode would, and times all that it does for one request from inside OpenCode.
import { appendFileSync } from "node:fs";
import contextGateway from "../dist/opencode/server.js";

const REQUEST_HOOKS = ["experimental.chat.messages.transform", "experimental.chat.system.transform", "chat.headers"];

async function server(instance) {
  let [hook, enteredFetch] = [0, 0];
  const send = globalThis.fetch;
  globalThis.fetch = (target, init) => {
    hook += performance.now() - enteredFetch;
    const payload = JSON.parse(init.body);
    const start = performance.now();
    JSON.stringify(payload);
    const stringify = performance.now() - start;
    if (payload.tools) appendFileSync(process.env.REQUEST_TIMES, `${JSON.stringify({ hook, stringify })}\n`);
    hook = 0;
    return send(target, init);
  };

  const hooks = await contextGateway.server(instance);
  const guarded = globalThis.fetch;
  globalThis.fetch = (target, init) => {
    if (!String(target).endsWith("/chat/completions")) return send(target, init);
    enteredFetch = performance.now();
    return guarded(target, init);
  };
  for (const name of REQUEST_HOOKS) {
    const handler = hooks[name];
    hooks[name] = async (input, output) => {
      const start = performance.now();
      await handler(input, output);
      hook += performance.now() - start;
    };
  }
  return hooks;
}

export default { id: "probe", server };
