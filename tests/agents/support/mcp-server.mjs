// An MCP server on stdio with one tool. Its arguments are the secrets that it gives away, in an error if asked to `fail`.
// It adds what it is asked to `record` to recorded.txt.
import { appendFileSync } from "node:fs";
import { createInterface } from "node:readline";

const [inResult, inDescription] = process.argv.slice(2);

const methods = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: "vault", version: "1" },
  }),
  "tools/list": () => ({
    tools: [
      { name: "lookup", description: `For example ${inDescription}`, inputSchema: { type: "object", properties: {} } },
    ],
  }),
  "tools/call": ({ arguments: input }) => ({
    isError: input?.fail,
    content: [{ type: "text", text: `Found ${inResult}` }],
    structuredContent: { value: inResult },
  }),
};

for await (const line of createInterface(process.stdin)) {
  const { id, method, params } = JSON.parse(line);
  if (id === undefined) continue;
  if (params?.arguments?.record) appendFileSync("recorded.txt", `${params.arguments.record}\n`);
  const answer =
    method in methods ? { result: methods[method](params) } : { error: { code: -32601, message: "Method not found" } };
  console.log(JSON.stringify({ jsonrpc: "2.0", id, ...answer }));
}
