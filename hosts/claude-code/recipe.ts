import type { Recipe } from "../build.ts";

const name = "context-gateway";
const description = "Hides credentials from Claude Code's model and transcript, without breaking its work";
const author = { name: "Context Gateway" };
/** The oldest that `doctor` accepts. Claude Code compares it with its own version on install. */
const engines = { "claude-code": ">=2.1.339" };

export default {
  bundle: {
    entryPoints: ["src/register.ts"],
    inject: ["src/missing-globals.ts"],
    outfile: "hooks/register.js",
    platform: "neutral",
    target: "es2024",
  },
  manifests: ({ version, license }) => ({
    "hooks/hooks.json": { modules: ["./register.js"] },
    // The folder is its own marketplace, since `claude plugin install` takes plugins only from one.
    ".claude-plugin/marketplace.json": {
      name,
      description,
      owner: author,
      plugins: [{ name, description, source: "./" }],
    },
    ".claude-plugin/plugin.json": { name, description, version, license, author, engines },
  }),
} satisfies Recipe;
