// The entry when Pi installs the repository itself. Pi ignores an entry that does not exist, so this one is
// committed, and stops Pi from starting unprotected when the build has not run.
import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";
import type { ExtensionFactory } from "@earendil-works/pi-coding-agent";

const root = fileURLToPath(new URL("../..", import.meta.url));
const entry = `${root}dist/pi/context-gateway.ts`;
if (!existsSync(entry)) {
  throw new Error(`Context Gateway is installed but not built. Run "npm install && npm run prepare" in ${root}`);
}

const built: { default: ExtensionFactory } = await import(entry);
export default built.default;
