// The parts of OpenCode's plugin interface that this plugin uses.
import type { Fields } from "../../core/json.ts";

export interface ToolState {
  status: "pending" | "running" | "completed" | "error";
  input: Fields;
  output?: string;
  error?: string;
  title?: string;
  metadata?: Fields;
  time: { start: number };
}

interface StoredPart {
  id: string;
  sessionID: string;
  messageID: string;
}

export interface ToolPart extends StoredPart {
  type: "tool";
  tool: string;
  callID: string;
  state: ToolState;
}

export interface OtherPart extends StoredPart {
  type: "text" | "subtask" | "reasoning" | "file";
  text?: string;
  prompt?: string;
  /** By provider. */
  metadata?: Record<string, { signature?: string; redactedData?: string } | undefined>;
}

export type Part = ToolPart | OtherPart;

export interface Message {
  info: { role: "user" | "assistant"; sessionID: string };
  parts: Part[];
}

export interface CallInfo {
  tool: string;
  sessionID: string;
  callID: string;
}

/** What a built-in or plugin tool returns, or else an MCP server's own result. */
export interface ToolOutput {
  output?: string;
  title?: string;
  metadata?: Fields;
  content?: unknown[];
  structuredContent?: unknown;
}

/** Resolves once the permission is given, by a user or a rule, and rejects if it is refused. */
export type AskPermission = (request: {
  permission: string;
  patterns: string[];
  always: string[];
  metadata: Fields;
}) => Promise<void>;

export interface Config {
  permission?: Fields;
  command?: Record<string, { template: string; description: string }>;
}

export interface Event {
  type: string;
  properties: { part?: Part; sessionID?: string; permission?: string; status?: { type: string } };
}

type Answered<Data> = Promise<{ data?: Data }>;
type ById = { path: { id: string } };

/** One project that an OpenCode server has open. */
export interface Instance {
  directory: string;
  client: {
    session: {
      get(request: ById): Answered<{ parentID?: string; version?: string }>;
      messages(request: ById): Answered<Message[]>;
      prompt(request: ById & { body: { noReply: true; parts: Fields[] } }): Answered<unknown>;
    };
    tui: {
      showToast(request: {
        body: { message: string; variant: "info" | "warning"; duration: number };
      }): Answered<unknown>;
    };
  };
}
