import type { Recipe } from "../build.ts";

/** Pi lists an extension under the name of this file. */
const ENTRY = "context-gateway.ts";
const PEERS = ["@earendil-works/pi-coding-agent", "@earendil-works/pi-tui"];

export default {
  bundle: { entryPoints: ["adapter.mts"], outfile: "adapter.mjs", platform: "node", target: "node22" },
  copies: { [ENTRY]: `hosts/pi/${ENTRY}` },
  manifests: (metadata) => ({
    "package.json": {
      name: "context-gateway-pi",
      description: "Hides credentials from the Pi coding agent's model and session log, without breaking its work",
      ...metadata,
      type: "module",
      keywords: ["pi-package"],
      pi: { extensions: [`./${ENTRY}`] },
      peerDependencies: Object.fromEntries(PEERS.map((name) => [name, "*"])),
      // Pi provides these modules at run time, so npm must not fetch a second copy.
      peerDependenciesMeta: Object.fromEntries(PEERS.map((name) => [name, { optional: true }])),
    },
  }),
} satisfies Recipe;
