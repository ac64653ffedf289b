// The types that are generated from the WIT.
export type { Description, Remark } from "#component/interfaces/context-gateway-plugin-about.js";
export type {
  Choice,
  Completion,
  LabelledChoice,
  Notice,
  Reply,
} from "#component/interfaces/context-gateway-plugin-dialogue.js";
export type { Edit } from "#component/interfaces/context-gateway-plugin-documents.js";
export type { Entry, Location, WantedFile, Workplace } from "#component/interfaces/context-gateway-plugin-files.js";
export type { Model, Session } from "#component/interfaces/context-gateway-plugin-gateway.js";
export type { Subject } from "#component/interfaces/context-gateway-plugin-recovery.js";
export type { Destination, Finding, Redaction } from "#component/interfaces/context-gateway-plugin-secrets.js";
export type {
  ConfigLayer,
  LifecycleEvent,
  Mode,
  Settings,
  Status,
} from "#component/interfaces/context-gateway-plugin-setup.js";
export type {
  Answer,
  Decision,
  Evidence,
  Outcome,
  Part,
  Question,
  TargetFile,
  ToolCall,
  ToolResult,
} from "#component/interfaces/context-gateway-plugin-tools.js";
export type { Plugin as Instance } from "#component/plugin.js";
