// The types that are generated from the WIT, and an instance of the component as the core calls it.
import type { Description } from "#component/interfaces/context-gateway-plugin-about.js";
import type { Session as WitSession } from "#component/interfaces/context-gateway-plugin-gateway.js";
import type * as Recovery from "#component/interfaces/context-gateway-plugin-recovery.js";
import type { Past, Workplace } from "#component/interfaces/context-gateway-plugin-setup.js";
import type { Task } from "#component/interfaces/context-gateway-plugin-tasks.js";
import type { Awaitable } from "./steps.ts";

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
export type { Model } from "#component/interfaces/context-gateway-plugin-gateway.js";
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

/** The same functions, which answer later if the instance is in another process. */
type MayWait<Functions> = {
  [Name in keyof Functions]: Functions[Name] extends (...values: infer Values) => infer Result
    ? (...values: Values) => Awaitable<Result>
    : never;
};

/** What a live host with hooks needs of a session. The build leaves the other methods out of the bindings. */
export const SESSION_METHODS = [
  "completeCommand",
  "endCall",
  "lifecycle",
  "recall",
  "redactFile",
  "redactRecord",
  "redactRequest",
  "redactResult",
  "resume",
  "reviewCall",
  "runCommand",
  "status",
] as const;

export type Session = MayWait<Pick<WitSession, (typeof SESSION_METHODS)[number]>>;

export interface Instance extends MayWait<Pick<typeof Recovery, "pieces" | "remedies">> {
  description: Description;
  open(workplace: Workplace, past: Past): Awaitable<[Session, Task]>;
  /** Frees what the garbage collector does not. */
  close?(): void;
}
