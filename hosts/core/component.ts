// The component, as the build transpiles it: glue in the bundle, and core modules in files beside it.
import { instantiate as instantiateWithGlue } from "#component/plugin.js";
import type { Instance } from "./contract.ts";
import { inThisProcess } from "./instance.ts";

/** `coreModule` gives the compiled module for a file name such as `plugin.core.wasm`. */
export function instantiate(coreModule: (name: string) => WebAssembly.Module): Instance {
  // jco's glue tries `WebAssembly.promising` on each export and discards the result. Where the engine lacks it, V8
  // parses the glue again to word each error, which is most of the time that opening takes.
  const engine: typeof WebAssembly = Object.create(WebAssembly, { promising: { value: (call: unknown) => call } });
  return inThisProcess(instantiateWithGlue(coreModule, {}, undefined, { shim: { globals: { WebAssembly: engine } } }));
}
