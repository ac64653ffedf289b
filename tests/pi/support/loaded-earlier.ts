// Loaded before the package. It also offers what Pi's RPC mode has no command for.
import { neighbour } from "./neighbour.ts";

export default function (pi) {
  pi.registerCommand("test-reload", { handler: (_args, ctx) => ctx.reload() });
  pi.registerCommand("test-tree", {
    async handler(args, ctx) {
      const first = ctx.sessionManager.getEntries().find((entry) => entry.message?.role === "assistant");
      await ctx.navigateTree(first.id, JSON.parse(args));
    },
  });
  neighbour("earlier")(pi);
}
