// The types on either side of the adapter: those generated from the WIT, and what the entry borrows from Pi.
import type * as Pi from "@earendil-works/pi-coding-agent";

export type { Description } from "#component/interfaces/context-gateway-plugin-about.js";
export type { Edit } from "#component/interfaces/context-gateway-plugin-documents.js";
export type { Model, Session } from "#component/interfaces/context-gateway-plugin-gateway.js";
export type { Destination, Finding, Redaction } from "#component/interfaces/context-gateway-plugin-secrets.js";
export type {
  AllowError,
  ConfigLayer,
  ConfigProblem,
  LifecycleEvent,
  Mode,
  ModeError,
  Settings,
  Status,
} from "#component/interfaces/context-gateway-plugin-setup.js";
export type { Snapshot, Tally } from "#component/interfaces/context-gateway-plugin-telemetry.js";
export type {
  Answer,
  Decision,
  Evidence,
  Part,
  Question,
  TargetFile,
  ToolCall,
  ToolResult,
} from "#component/interfaces/context-gateway-plugin-tools.js";
export type { Plugin as Instance } from "#component/plugin.js";

export type PiLibrary = Pick<typeof Pi, "createEditToolDefinition" | "createWriteToolDefinition" | "VERSION">;
