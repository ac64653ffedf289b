import type { Recipe } from "../build.ts";

export default {
  bundle: {
    entryPoints: ["server.ts", "tui.ts"],
    platform: "node",
    target: "node22",
    // OpenCode provides these modules to terminal plugins at run time.
    external: ["@opentui/solid", "solid-js"],
  },
  manifests: ({ version, license }) => ({
    "package.json": {
      name: "context-gateway-opencode",
      description: "Hides credentials from OpenCode's models and stored sessions, without breaking its work",
      version,
      license,
      type: "module",
      keywords: ["opencode-plugin"],
      exports: { "./server": "./server.js", "./tui": "./tui.js" },
    },
  }),
} satisfies Recipe;
