// build.ts AGENT COMPONENT.wasm OUT_DIR: writes the installable package that hosts/AGENT/recipe.ts describes.
// build.ts --types:                     writes the component's type declarations, from the WIT alone.
import { hash } from "node:crypto";
import { copyFile, mkdir, readFile, rm, writeFile } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { generateHostTypes, transpile, writeFiles } from "@bytecodealliance/jco-transpile";
import { type BuildOptions, build, type Plugin } from "esbuild";
import { leanGlue } from "./lean-glue.ts";
import { BINDINGS, TRANSPILE_OPTIONS } from "./transpile-options.ts";

/** What the workspace's `package.json` says for every package. */
export interface Metadata {
  version: string;
  license: string;
  engines: Record<string, string>;
}

export interface Recipe {
  /** For esbuild. Entry points are relative to the host's folder. The core modules go beside the output. */
  bundle: BuildOptions;
  /** Files of the repository, by their path in the package. */
  copies?: Record<string, string>;
  /** JSON files, by their path in the package. They are written last, so that a build cut short does not load. */
  manifests(metadata: Metadata): Record<string, object>;
}

const root = join(import.meta.dirname, "..");

/** What bundled CommonJS expects, and a module lacks. */
const COMMONJS_GLOBALS: BuildOptions = {
  banner: { js: 'const require = process.getBuiltinModule("node:module").createRequire(import.meta.url);' },
  define: { __filename: "import.meta.url" },
};

async function writeTypes(): Promise<void> {
  await writeFiles(await generateHostTypes(join(root, "wit"), { ...BINDINGS, outDir: join(root, "target/types") }));
}

/** Resolves `#component/…` to the glue. */
function gluePlugin(contents: string): Plugin {
  return {
    name: "glue",
    setup(bundler) {
      bundler.onResolve({ filter: /^#component\// }, () => ({ path: "plugin.js", namespace: "jco" }));
      bundler.onLoad({ filter: /./, namespace: "jco" }, () => ({ contents }));
    },
  };
}

/** The agent's page of the manual. The other pages are not in the package, so links to them become plain text. */
async function readme(agent: string): Promise<string> {
  const page = await readFile(join(root, "docs", `${agent}.md`), "utf8");
  return page.replace(/\[([^\]]+)\]\((?!https:|#)[^)]+\)/g, "$1");
}

async function writePackage(agent: string, component: string, outDir: string): Promise<void> {
  const { bundle, copies = {}, manifests }: Recipe = (await import(`./${agent}/recipe.ts`)).default;
  const { files, imports } = await transpile(component, TRANSPILE_OPTIONS);
  if (imports.length > 0) throw new Error(`the component must import nothing, but imports ${imports.join(", ")}`);
  const { "plugin.js": glue = "", ...coreModules } = files;
  const { version, license, engines } = JSON.parse(await readFile(join(root, "package.json"), "utf8"));
  const jsonFiles = Object.entries(manifests({ version, license, engines }));

  const place = async (name: string): Promise<string> => {
    await mkdir(dirname(join(outDir, name)), { recursive: true });
    return join(outDir, name);
  };
  for (const name of [...Object.keys(copies), ...jsonFiles.map(([name]) => name)]) {
    await rm(join(outDir, name), { force: true });
  }
  for (const [name, bytes] of Object.entries(coreModules)) {
    await writeFile(await place(join(dirname(bundle.outfile ?? "."), name)), bytes);
  }
  const options = { ...(bundle.platform === "node" && COMMONJS_GLOBALS), ...bundle };
  await build({
    absWorkingDir: join(import.meta.dirname, agent),
    bundle: true,
    format: "esm",
    ...options,
    define: { ...options.define, COMPONENT_SHA256: JSON.stringify(hash("sha256", await readFile(component))) },
    ...(bundle.outfile ? { outfile: join(outDir, bundle.outfile) } : { outdir: outDir }),
    plugins: [...(bundle.plugins ?? []), gluePlugin(leanGlue(Buffer.from(glue).toString()))],
  });
  for (const [name, source] of Object.entries({ LICENSE: "LICENSE", ...copies })) {
    await copyFile(join(root, source), await place(name));
  }
  await writeFile(await place("README.md"), await readme(agent));
  for (const [name, value] of jsonFiles) await writeFile(await place(name), `${JSON.stringify(value, null, 2)}\n`);
}

const [agent, component, outDir] = process.argv.slice(2);
if (agent === "--types") await writeTypes();
else if (agent && component && outDir) await writePackage(agent, component, resolve(outDir));
else throw new Error("usage: npm run build -- AGENT COMPONENT.wasm OUT_DIR");
