// The package's entry. Only files that Pi transpiles can import Pi's modules, and transpiling is slow. So this small
// file imports them, and passes them to the prebuilt adapter.
import { createEditToolDefinition, createWriteToolDefinition, VERSION } from "@earendil-works/pi-coding-agent";
import { wrapTextWithAnsi } from "@earendil-works/pi-tui";
import { createExtension } from "./adapter.mjs";

export default createExtension({ createEditToolDefinition, createWriteToolDefinition, VERSION, wrapTextWithAnsi });
