// The package's entry. Pi lends its own modules only to files that it transforms, which is slow, so this file
// borrows what is needed and the adapter is loaded as it is.
import { createEditToolDefinition, createWriteToolDefinition, VERSION } from "@earendil-works/pi-coding-agent";
import { wrapTextWithAnsi } from "@earendil-works/pi-tui";
import { createExtension } from "./adapter.mjs";

export default createExtension({ createEditToolDefinition, createWriteToolDefinition, VERSION, wrapTextWithAnsi });
