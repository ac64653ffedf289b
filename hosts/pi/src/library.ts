import type * as Pi from "@earendil-works/pi-coding-agent";
import type * as Tui from "@earendil-works/pi-tui";

/** The parts of Pi that the entry imports for the adapter. */
export type PiLibrary = Pick<typeof Pi, "createEditToolDefinition" | "createWriteToolDefinition" | "VERSION"> &
  Pick<typeof Tui, "wrapTextWithAnsi">;
