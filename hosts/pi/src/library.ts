import type * as Pi from "@earendil-works/pi-coding-agent";
import type * as Tui from "@earendil-works/pi-tui";

/** What the entry borrows from Pi. */
export type PiLibrary = Pick<typeof Pi, "createEditToolDefinition" | "createWriteToolDefinition" | "VERSION"> &
  Pick<typeof Tui, "wrapTextWithAnsi">;
