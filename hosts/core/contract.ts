// The types that are generated from the WIT.
export type { Description } from "#component/interfaces/context-gateway-plugin-about.js";
export type {
  Choice,
  Completion,
  LabelledChoice,
  Notice,
  Question,
  Reply,
} from "#component/interfaces/context-gateway-plugin-dialogue.js";
export type { Edit } from "#component/interfaces/context-gateway-plugin-documents.js";
export type { Model, Session } from "#component/interfaces/context-gateway-plugin-gateway.js";
export type { Subject } from "#component/interfaces/context-gateway-plugin-recovery.js";
export type { Destination, Finding } from "#component/interfaces/context-gateway-plugin-secrets.js";
export type { LifecycleEvent, Mode, Past, Workplace } from "#component/interfaces/context-gateway-plugin-setup.js";
export type {
  Answer,
  Conclusion,
  Exit,
  GitRun,
  Need,
  Task,
} from "#component/interfaces/context-gateway-plugin-tasks.js";
export type { Outcome, Part, ToolCall, ToolResult } from "#component/interfaces/context-gateway-plugin-tools.js";
export type { Plugin as Instance } from "#component/plugin.js";
