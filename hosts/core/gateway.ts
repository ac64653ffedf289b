// One agent session as a host sees it: the events of `wit/gateway.wit`, on the agent's own values.
import type { Completion, Destination, Model, Notice, Reply } from "./contract.ts";
import { orNothing, reasonOf } from "./errors.ts";
import type { Fields } from "./json.ts";
import { meetNeed } from "./machine.ts";
import { type Event, type Help, Plugin, Unavailable } from "./plugin.ts";
import type { Port } from "./port.ts";
import { RequestBody } from "./request-body.ts";
import { RequestCache } from "./request-cache.ts";
import { checkOutput, type Output, type ResultOf } from "./results.ts";
import { type Call, type Inquiry, Reviews, type Verdict } from "./reviews.ts";
import { type Awaitable, run, type Steps } from "./steps.ts";
import { redactRecord } from "./withholding.ts";

export interface Agent {
  /** As `setup.workplace` in the WIT names it. */
  name: string;
  /** Empty if it is not known. */
  version: string;
  directory: string;
  /** The session's stored entries, oldest first. Every new instance of the plugin learns from them. */
  history(): Iterable<object>;
}

/** The names in `about.wording.remarks`. */
export type Remark =
  | "review-advice"
  | "unreviewable-edit"
  | "unreviewable-in-subagent"
  | "input-changed"
  | "denied-with-values"
  | "asked-with-values"
  | "written-by-subagent"
  | "file-left-raw";

/** The port's own calls suit a file that the agent has closed. One that it still appends to needs others. */
export type FileAccess = Pick<Port, "read" | "replace">;

/** Conversations that run side by side, such as subagents', each have a cache. The least recent one goes first. */
const MAX_CONVERSATIONS = 24;

/** Paths come from repositories, and must not steer a terminal. */
const signed = (text: string): string => `Context Gateway: ${text.replace(/\p{Cc}/gu, "\uFFFD")}`;

/** For what nothing depends on. */
function* ignoringFailure(steps: Steps<unknown>): Steps<void> {
  try {
    yield* steps;
  } catch {
    // The next instance tells the user.
  }
}

/** With a port that answers at once, so does every method whose result is `Awaitable`. */
export class Gateway {
  readonly #port: Port;
  readonly #plugin: Plugin;
  readonly #reviews: Reviews;
  readonly #conversations = new Map<string, { body: RequestBody; cache: RequestCache }>();
  /** What the host has found wrong. The user is told of each once, and `doctor` lists them. */
  readonly #problems = new Set<string>();
  /** What the model is to be told with a result, by the id of its call. */
  readonly #notes = new Map<string, string>();

  constructor(port: Port, { name, version, directory, history }: Agent) {
    this.#port = port;
    this.#plugin = new Plugin(port, { agent: name, agentVersion: version, directory }, history);
    this.#reviews = new Reviews(this.#plugin);
  }

  /** Opens the plugin now, and not at the first event. Never throws. */
  start(): Awaitable<void> {
    return run(ignoringFailure(this.#plugin.open()));
  }

  lifecycle(tag: "session-start" | "tree-navigation" | "shutdown"): Awaitable<void> {
    this.#plugin.calls.clear();
    return this.#tell((session) => session.lifecycle({ tag }));
  }

  /** Throws why nothing can be checked, if the last start failed. */
  assertRunning(): void {
    if (this.#plugin.startError) throw this.#plugin.startError;
  }

  /** The line for the system prompt. Nothing while the firewall is off, or if the plugin does not start. */
  get placeholderNote(): string | undefined {
    return this.#plugin.placeholderNote;
  }

  /** Differs whenever text that was checked before could now come out differently. Throws like `assertRunning`. */
  get revision(): string {
    this.assertRunning();
    return this.#plugin.revision;
  }

  get footer(): string {
    return this.#plugin.startError ? "gateway: not running" : this.#plugin.footer;
  }

  /** Throws if the plugin has not started. */
  wording(remark: Remark): string {
    return new Map(this.#plugin.description.wording.remarks).get(remark) ?? remark;
  }

  /** What the user has yet to be told. Never throws. */
  takeNotices(): Notice[] {
    const { startError, notices } = this.#plugin;
    if (startError) {
      this.reportProblem(
        `Nothing will be sent to a model, because ${startError.message}. Reinstall or remove the package.`,
      );
    }
    return notices.splice(0);
  }

  warn(text: string): void {
    this.#plugin.notices.push({ text: signed(text), isWarning: true });
  }

  reportProblem(text: string): void {
    if (!this.#problems.has(text)) this.warn(text);
    this.#problems.add(text);
  }

  /** Puts a call in flight, until `endCall`, and decides what becomes of its placeholders. Never rejects. */
  reviewCall<Input>(call: Call<Input>, inquiry: Inquiry): Promise<Verdict<Input>> {
    return this.#reviews.review(call, inquiry);
  }

  /** Puts in flight a command of the user's own, which has no review. */
  noteCall(call: Call<unknown>): Awaitable<void> {
    return run(ignoringFailure(this.#reviews.decide(call, "user")));
  }

  /** For every call, whether it ran, was blocked or was aborted. */
  endCall(callId: string): Awaitable<void> {
    this.#notes.delete(callId);
    this.#plugin.calls.delete(callId);
    return this.#tell((session) => session.endCall(callId));
  }

  /** Never throws: what cannot be checked is withheld. Gives the output itself if nothing changed. */
  checkResult<Value extends Output>(call: ResultOf, output: Value): Awaitable<Value> {
    return run(this.#checkResult(call, output));
  }

  /** What the model is to be told with the result that has just been checked, if anything. */
  takeNoteForModel(callId: string): string | undefined {
    const note = this.#notes.get(callId);
    this.#notes.delete(callId);
    return note;
  }

  /** Like `checkResult`, for a message, a session entry, or any other value with text in it, such as `{ text }`. */
  redactRecord<Value extends object>(record: Value, destination: Destination): Awaitable<Value> {
    return run(redactRecord(this.#plugin, record, destination));
  }

  /** The payload as it may be sent. Throws if the plugin does not start, and then nothing may be sent. */
  checkRequest(payload: Fields, selected?: Model, conversation = ""): Awaitable<Fields> {
    return run(this.#checkRequest(payload, selected, conversation));
  }

  /** The same for a payload that the agent has serialised. Also rejects if that is no JSON object. */
  async checkRequestBody(text: string, selected?: Model, conversation = ""): Promise<string> {
    const { payload, serialise } = this.#conversation(conversation).body.parse(text);
    return serialise(await run(this.#checkRequest(payload, selected, conversation, text)));
  }

  /** Takes entries that have joined `history` without being checked, such as those of a session that is resumed. */
  async learnFrom(entries: object[]): Promise<void> {
    await this.start();
    const texts = orNothing(() => entries.map((entry) => this.#plugin.toJson(entry))) ?? [];
    await this.#tell((session) => session.recall(texts), texts.join("").length);
  }

  /** Redacts files that the agent has written beside its log. Never throws: the user is told of one that stays raw. */
  cleanFiles(paths: string[], access?: FileAccess): Awaitable<void> {
    return run(this.#cleanFiles(paths, access));
  }

  /** Carries out `/context-gateway LINE`. Never rejects. */
  async runCommand(line: string): Promise<Reply> {
    const plugin = this.#plugin;
    try {
      const { decision } = await run(plugin.report((session) => session.runCommand(line, [...this.#problems])));
      plugin.mode = (await run(plugin.peek((session) => session.status())))?.mode;
      return decision.val as Reply;
    } catch (error) {
      return { text: signed((error as Error).message), isError: true, isSecret: false };
    }
  }

  completeCommand(typed: string): Awaitable<Completion[] | undefined> {
    return run(this.#plugin.peek((session) => session.completeCommand(typed)));
  }

  /** For a host that outlives its sessions, and whose instances are processes. */
  close(): void {
    this.#plugin.close();
  }

  /** For an event that a session which has yet to open can do without. */
  #tell(event: Event, characters = 0): Awaitable<void> {
    return this.#plugin.isOpen ? run(ignoringFailure(this.#plugin.report(event, characters))) : undefined;
  }

  *#checkResult<Value extends Output>(call: ResultOf, output: Value): Steps<Value> {
    const { checked, forModel } = yield* checkOutput(this.#plugin, call, output);
    if (forModel !== undefined) this.#notes.set(call.callId, forModel);
    return checked;
  }

  *#checkRequest(payload: Fields, selected: Model | undefined, conversation: string, text?: string): Steps<Fields> {
    yield* this.#plugin.open();
    return yield* this.#conversation(conversation).cache.check(payload, selected, text);
  }

  *#cleanFiles(paths: string[], access: FileAccess | undefined): Steps<void> {
    for (const path of paths) {
      try {
        yield* this.#plugin.report((session) => session.redactFile(path), 0, access && this.#through(access, path));
      } catch (error) {
        if (error instanceof Unavailable) return;
        this.reportProblem(`${this.wording("file-left-raw")} ${path} (${reasonOf(error)})`);
      }
    }
  }

  /** Meets the needs for one file by `access`. It is read once, also if the event has to be reported again. */
  #through(access: FileAccess, path: string): Help {
    let entry: ReturnType<Port["read"]> | undefined;
    const read: Port["read"] = (...reading) => {
      entry ??= access.read(...reading);
      return entry;
    };
    const port = { ...this.#port, read, replace: access.replace.bind(access) };
    return (need) =>
      (need.tag === "read" || need.tag === "save") && need.val.path === path ? run(meetNeed(port, need)) : undefined;
  }

  #conversation(key: string) {
    const known = this.#conversations;
    const conversation = known.get(key) ?? { body: new RequestBody(), cache: new RequestCache(this.#plugin) };
    known.delete(key);
    for (const oldest of known.keys()) if (known.size >= MAX_CONVERSATIONS) known.delete(oldest);
    known.set(key, conversation);
    return conversation;
  }
}
