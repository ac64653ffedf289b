// build.ts COMPONENT.wasm OUT_DIR: writes the installable package.
// build.ts --types:               writes the component's type declarations, from the WIT alone.
import { copyFile, mkdir, readFile, rm, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { generateHostTypes, transpile, writeFiles } from "@bytecodealliance/jco-transpile";
import { build } from "esbuild";

const root = join(import.meta.dirname, "../..");
/** Pi lists an extension under the name of this file. */
const ENTRY = "context-gateway.ts";
const bindings = { name: "plugin", instantiation: { tag: "sync" } } as const;

async function writeTypes(): Promise<void> {
  await writeFiles(await generateHostTypes(join(root, "wit"), { ...bindings, outDir: join(root, "target/pi-types") }));
}

async function writeManifest(outDir: string): Promise<void> {
  const { version, description, license, engines } = JSON.parse(await readFile(join(root, "package.json"), "utf8"));
  const manifest = {
    name: "context-gateway-pi",
    version,
    description,
    license,
    engines,
    type: "module",
    keywords: ["pi-package"],
    pi: { extensions: [`./${ENTRY}`] },
    peerDependencies: { "@earendil-works/pi-coding-agent": "*" },
    // Pi supplies itself, so npm must not fetch a second copy.
    peerDependenciesMeta: { "@earendil-works/pi-coding-agent": { optional: true } },
  };
  await writeFile(join(outDir, "package.json"), `${JSON.stringify(manifest, null, 2)}\n`);
}

async function writePackage(component: string, outDir: string): Promise<void> {
  const { files, imports } = await transpile(component, {
    ...bindings,
    base64Cutoff: 0,
    emitTypescriptDeclarations: false,
    noComponentErrorWrapping: false,
    perfSyncFastPath: true,
  });
  if (imports.length > 0) throw new Error(`the component must import nothing, but imports ${imports.join(", ")}`);
  const { "plugin.js": glue, ...coreModules } = files;

  // The entry goes first and comes back last, so that a build which is cut short does not pass for a whole one.
  await rm(join(outDir, ENTRY), { force: true });
  await mkdir(outDir, { recursive: true });
  for (const [name, bytes] of Object.entries(coreModules)) await writeFile(join(outDir, name), bytes);
  await build({
    absWorkingDir: import.meta.dirname,
    entryPoints: ["adapter.mts"],
    outfile: join(outDir, "adapter.mjs"),
    bundle: true,
    format: "esm",
    platform: "node",
    target: "node22",
    plugins: [
      {
        name: "glue",
        setup(bundler) {
          bundler.onResolve({ filter: /^#component\// }, () => ({ path: "plugin.js", namespace: "jco" }));
          bundler.onLoad({ filter: /./, namespace: "jco" }, () => ({ contents: glue ?? "" }));
        },
      },
    ],
  });
  await writeManifest(outDir);
  await copyFile(join(root, "docs/pi.md"), join(outDir, "README.md"));
  await copyFile(join(root, "LICENSE"), join(outDir, "LICENSE"));
  await copyFile(join(import.meta.dirname, ENTRY), join(outDir, ENTRY));
}

const [source, outDir] = process.argv.slice(2);
if (source === "--types") await writeTypes();
else if (source && outDir) await writePackage(source, resolve(outDir));
else throw new Error("usage: npm run build -- COMPONENT.wasm OUT_DIR");
