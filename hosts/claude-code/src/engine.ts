// The part of Claude Code's interface for mods that this one uses.

interface Stat {
  kind: "file" | "dir" | "other";
  size: number;
  isLink: boolean;
  realPath?: string;
}

/** Claude Code reads the source for its uses of this, so it is always called `$`, and is only ever passed on whole. */
export interface Engine {
  agent: { list(): Promise<{ id: string; cwd: string }[]> };
  command: { register(command: { name: string; description: string; argumentHint: string }): Promise<unknown> };
  env: { get(name: string): Promise<string | undefined> };
  fs: {
    exists(path: string): Promise<boolean>;
    list(path: string): Promise<{ name: string; kind: Stat["kind"] }[]>;
    read(path: string, range: { as: "bytes"; offset: number; length: number }): Promise<{ base64: string }>;
    remove(path: string): Promise<void>;
    rename(from: string, to: string): Promise<void>;
    stat(path: string, options?: { resolve: true }): Promise<Stat>;
    write(path: string, data: { base64: string }, options: { ifVersion: 0 }): Promise<unknown>;
  };
  plugin: { root: string };
  process: {
    open(child: { argv: string[] }): Promise<{ token: unknown }>;
    send(input: { token: unknown; text: string }): Promise<void>;
    read(child: { token: unknown }): Promise<{ stream: "stdout" | "stderr"; text: string } | { exit: object }>;
    close(child: { token: unknown }): Promise<void>;
    run(
      argv: string[],
      options?: { cwd: string; env: Record<string, string>; stdin: string; timeoutMs: number },
    ): Promise<{ exitCode: number; stdout: string; isStdoutTruncated: boolean }>;
  };
  session: {
    cwd(): Promise<string>;
    info(): Promise<{ transcriptPath: string }>;
    messages(options: { as: "api" }): Promise<object[]>;
    root(): Promise<string>;
    version(): Promise<{ version: string }>;
  };
  state: {
    get(name: { plugin: "engine"; key: "mode" }): Promise<{ value?: string }>;
    get(name: { plugin: "engine"; key: "rules" }): Promise<{ value?: { rules: { behavior: string; rule: string }[] } }>;
  };
  tool: {
    /** No permission rule binds this call, and it runs in the main conversation's directory. */
    call(call: { tool: string; limit?: number } & Arguments): Promise<ToolAnswer>;
    /** What the rules would say. Nothing runs, and nobody is asked. */
    check(call: { tool: string; input: object }): Promise<Permission>;
  };
  ui: {
    ask(question: string, options: { header: string; options: string[] }): Promise<string>;
    close(pane: { id: string }): Promise<void>;
    invalidate(event: "ui.render"): void;
    log(text: string): void;
    open(pane: { id: string; title: string; focus: true; closeOnEscape: true }): Promise<{ isPlaced: boolean }>;
    resolve(event: object): { Text(properties: { children: string }): object };
    status(text: string): void;
  };
  wasm: { compile(path: string): Promise<WebAssembly.Module> };
}

export interface Block {
  type: string;
  text?: string;
  tool_use_id?: string;
  content?: string | Block[];
  is_error?: boolean;
}

/** Those of a tool's own arguments that bear on how its values go back in. */
export interface Arguments {
  command?: string;
  description?: string;
  file_path?: string;
  notebook_path?: string;
  old_string?: string;
  run_in_background?: boolean;
}

export interface CallIdentity {
  tool: string;
  tool_use_id: string;
  agentId?: string;
}

export type ToolCall = CallIdentity & Arguments;

export interface Permission {
  decision: "allow" | "ask" | "deny";
  reason?: string;
  /** The rule that decided, as the settings spell it. */
  rule?: string;
}

export interface ToolAnswer {
  deny?: string;
  /** The tool's record. The transcript stores it, and what the model reads is made from it. */
  result?: unknown;
  text?: string;
  context?: string[];
  isError?: true;
}

export interface Text {
  text: string | null;
}

interface Context {
  blocks: object[];
  instructionFiles?: object[];
}

/** For each event, what a hook gets and what it answers. */
interface Events {
  "command.run": [{ command: string; args: string }, { text?: string; isTextDisplayOnly?: true; exitCode?: number }];
  "http.fetch": [{ url: string; init?: { headers?: Record<string, string>; body?: unknown } }, { deny?: string }];
  "prompt.attachment": [Text, Text];
  "prompt.autocomplete": [{ text: string; cursor: number; start: number }, { suggestions: object[] }];
  "prompt.compose": [object, { sections: object[] }];
  "prompt.context": [Context, Context];
  "prompt.submit": [{ text: string; command?: object }, { drop?: string }];
  "session.append": [{ message: { type: string; role?: string; content: Block[] }; agentId?: string }, object];
  "session.end": [object, object];
  "session.start": [{ surface: string | null }, object];
  "skill.prompt": [Text, Text];
  "tool.call": [ToolCall, ToolAnswer];
  "tool.check": [{ tool_use_id?: string }, Permission];
  "tool.judge": [{ tool_use_id: string }, Permission];
  "tool.run": [ToolCall, ToolAnswer];
  "turn.complete": [{ agentId?: string }, object];
  "ui.render": [{ component: string; requestId?: string; props: { modes?: string[] } }, object];
}

type Name = keyof Events;
export type Input<Event extends Name> = Events[Event][0];
export type Answer<Event extends Name> = Promise<Events[Event][1]>;

/** Runs the hooks below, then Claude Code's own step. */
export interface Next<Event extends Name> {
  (event: Input<Event>): Answer<Event>;
  /** For a hook on a glob, which may hear any event of its family. */
  event: string;
  origin: { plugin?: string };
  /** In a `catch` handler: the hook had called it, and calling it again only repeats that answer. */
  called?: boolean;
}

type Hook<Event extends Name> = ($: Engine, e: Input<Event>, next: Next<Event>) => Answer<Event> | Events[Event][1];

/** Claude Code skips a hook that fails, unless it has this handler. */
interface Registration<Event extends Name> {
  catch(handler: Hook<Event>): void;
}

export const MOD_NAME = "context-gateway";

export interface On {
  <Event extends Name>(event: Event, hook: Hook<Event>): Registration<Event>;
  <Event extends Name>(glob: `${string}.*`, matcher: object, hook: Hook<Event>): Registration<Event>;
}
