// An extension that loads the package as Pi would, and measures its handlers from inside the real Pi.
import { randomBytes } from "node:crypto";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import contextGateway from "../dist/pi/context-gateway.ts";

function millisecondsOf(work) {
  const start = performance.now();
  work();
  return performance.now() - start;
}

function memoryInUse() {
  setFlagsFromString("--expose-gc");
  runInNewContext("gc")();
  const { heapUsed, external } = process.memoryUsage(); // A WebAssembly memory counts as external.
  return heapUsed + external;
}

export default function (pi) {
  const handlers = {};
  const requests = [];

  const timed = (handler) => async (event, ctx) => {
    const start = performance.now();
    const result = await handler(event, ctx);
    const hook = performance.now() - start;
    requests.push({ hook, stringify: millisecondsOf(() => JSON.stringify(event.payload)) });
    return result;
  };
  contextGateway({
    registerCommand: (name, command) => pi.registerCommand(name, command),
    on(name, handler) {
      handlers[name] = handler;
      pi.on(name, name === "before_provider_request" ? timed(handler) : handler);
    },
  });

  pi.registerCommand("request-times", { handler: async (_args, ctx) => ctx.ui.notify(JSON.stringify(requests)) });

  // Pi keeps every message in memory, so the calls go to the package's handlers alone. They bring 1,000 secrets.
  const secrets = Array.from({ length: 1000 }, () => randomBytes(15).toString("base64url"));
  let calls = 0;
  pi.registerCommand("memory-after", {
    async handler(total, ctx) {
      const quiet = Object.create(ctx, { ui: { value: { notify() {}, setStatus() {} } } });
      for (; calls < Number(total); calls++) {
        const call = { toolCallId: `call_${calls}`, toolName: "read", input: { path: `file-${calls}.conf` } };
        const text = `password=${secrets[calls % secrets.length]}7q\n`;
        await handlers.tool_call(call, quiet);
        await handlers.tool_result({ ...call, content: [{ type: "text", text }], isError: false }, quiet);
        await handlers.tool_execution_end(call, quiet);
      }
      ctx.ui.notify(String(memoryInUse()));
    },
  });
}
