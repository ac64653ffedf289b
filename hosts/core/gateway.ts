// One agent session as a host sees it. Each method is one of the sequences of calls that `wit/gateway.wit` lays down.
import { type Call, Calls, type Inquiry, type Verdict } from "./calls.ts";
import type {
  Choice,
  Completion,
  Destination,
  Instance,
  LifecycleEvent,
  Mode,
  Model,
  Notice,
  Remark,
  Reply,
  Session,
} from "./contract.ts";
import { orNothing, reasonOf } from "./errors.ts";
import type { Fields } from "./json.ts";
import { Learning } from "./learning.ts";
import { Plugin, Unavailable } from "./plugin.ts";
import type { Port } from "./port.ts";
import { RequestBody } from "./request-body.ts";
import { RequestCache } from "./request-cache.ts";
import { type EndedCall, type Output, observeAndNormalize, redactOutput } from "./results.ts";
import { readFile, Setup } from "./setup.ts";
import { cleanFile, type FileAccess } from "./side-files.ts";
import { type Awaitable, run, type Steps, wait } from "./steps.ts";
import { redactMessage, redactRecord } from "./withholding.ts";

export interface Agent {
  /** As `files.workplace` in the WIT names it. */
  name: string;
  /** Empty if it is not known. */
  version: string;
  directory: string;
  offersChoices: boolean;
  /** The session's stored entries, oldest first. Every new instance of the plugin learns from them. */
  history(): Iterable<object>;
}

/** Conversations that run side by side, such as subagents', each have a cache. The least recent one goes first. */
const MAX_CONVERSATIONS = 24;

/** Paths come from repositories, and must not steer a terminal. */
const signed = (text: string): string => `Context Gateway: ${text.replace(/\p{Cc}/gu, "\uFFFD")}`;

/** With a port that answers at once, so does every method whose result is `Awaitable`. */
export class Gateway {
  readonly #port: Port;
  readonly #agent: Agent;
  readonly #plugin: Plugin;
  readonly #learning: Learning;
  readonly #calls: Calls;
  readonly #conversations = new Map<string, { body: RequestBody; cache: RequestCache }>();
  /** What the host has found wrong. The user is told of each once, and `doctor` lists them. */
  readonly #problems = new Set<string>();
  #notices: Notice[] = [];
  #setup: Setup | undefined;
  #starting: { done: Awaitable<void> } | undefined;
  #startError: unknown = "it has not been started";
  #mode: Mode | undefined;
  #failuresAnnounced = 0;

  constructor(port: Port, agent: Agent) {
    this.#port = port;
    this.#agent = agent;
    this.#plugin = new Plugin(port, (instance) => this.#open(instance));
    this.#learning = new Learning(this.#plugin, port, () => agent.history());
    this.#calls = new Calls(this.#plugin, port, async () => run(this.#refresh()));
  }

  /** Opens the plugin, unless that has been done. Never throws. The methods that check something call it. */
  start(): Awaitable<void> {
    this.#starting ??= { done: run(this.#start()) };
    return this.#starting.done;
  }

  lifecycle(event: LifecycleEvent): void {
    this.#calls.forget();
    if (this.#setup) this.#plugin.attempt((session) => session.lifecycle(event));
  }

  /** Throws why nothing can be checked, if that is so. */
  assertRunning(): void {
    this.#plugin.peek(() => {});
  }

  /** The line for the system prompt. Nothing while the firewall is off, or if the plugin does not start. */
  get placeholderNote(): string | undefined {
    const isOn = orNothing(() => this.#plugin.peek((session) => session.status().firewall));
    return isOn ? this.#plugin.description.placeholderNote : undefined;
  }

  /** Differs whenever text that was checked before could now come out differently. Throws like `assertRunning`. */
  get revision(): string {
    return this.#plugin.revision;
  }

  get footer(): string {
    return orNothing(() => this.#plugin.peek((session) => session.footer())) ?? "gateway: not running";
  }

  /** Throws like `assertRunning`. */
  wording(remark: Remark): string {
    return this.#plugin.peek((_session, { about }) => about.wording(remark));
  }

  /** What the user has yet to be told. Never throws. */
  takeNotices(): Notice[] {
    if (this.#plugin.failures > this.#failuresAnnounced) {
      this.warn("The plugin failed and was restarted. What it could not check is withheld.");
    }
    this.#failuresAnnounced = this.#plugin.failures;
    return [...this.#notices.splice(0), ...this.#takePluginNotices()];
  }

  warn(text: string): void {
    this.#notices.push({ text: signed(text), isWarning: true });
  }

  reportProblem(text: string): void {
    if (!this.#problems.has(text)) this.warn(text);
    this.#problems.add(text);
  }

  /** Puts a call in flight, until `endCall`, and decides what becomes of its placeholders. Never rejects. */
  async reviewCall<Input>(call: Call<Input>, inquiry: Inquiry): Promise<Verdict<Input>> {
    await this.start();
    return this.#calls.review(call, inquiry);
  }

  /** Puts in flight a call that has no review, such as a command of the user's own. */
  noteCall(call: Call<unknown>): void {
    this.#calls.begin(call);
  }

  /** For a host that learns the user's answer only as the call runs. */
  choose(callId: string, choice: Choice): Promise<void> {
    return this.#calls.choose(callId, choice);
  }

  /** For every call, whether it ran, was blocked or was aborted. */
  endCall(callId: string): void {
    this.#calls.end(callId);
  }

  // These four never throw: what cannot be checked is withheld. They give the value itself if nothing changed.

  checkResult<Value extends Output>(call: EndedCall, output: Value): Awaitable<Value> {
    return run(this.#checkResult(call, output));
  }

  /** For output so far, which is not counted. */
  redactProgress<Value extends Output>(call: Omit<EndedCall, "outcome">, output: Value): Awaitable<Value> {
    return run(this.#settle(output, (value) => redactOutput(this.#plugin, { ...call, outcome: "succeeded" }, value)));
  }

  /** For a finished message whose tool calls have yet to run. */
  redactMessage<Value extends object>(message: Value): Awaitable<Value> {
    return run(this.#settle(message, (value) => redactMessage(this.#plugin, value)));
  }

  /** For a session entry, or any other value with text in it, such as `{ text }`. */
  redactRecord<Value extends object>(record: Value, destination: Destination): Awaitable<Value> {
    return run(this.#settle(record, (value) => redactRecord(this.#plugin, value, destination)));
  }

  /** The payload, redacted and then sanitized. Throws if the plugin does not start, and then nothing may be sent. */
  checkRequest(payload: Fields, selected?: Model, conversation = ""): Awaitable<Fields> {
    const { cache } = this.#conversation(conversation);
    return run(this.#settle(payload, () => cache.check(payload, selected)));
  }

  /** The same for a payload that the agent has serialised. Also rejects if that is no JSON object. */
  async checkRequestBody(text: string, selected?: Model, conversation = ""): Promise<string> {
    const { body, cache } = this.#conversation(conversation);
    const { payload, serialise } = body.parse(text);
    return serialise(await run(this.#settle(payload, () => cache.check(payload, selected, true))));
  }

  /** Takes entries that have joined `history` without being checked, such as those of a session that is resumed. */
  async learnFrom(entries: object[]): Promise<void> {
    await this.start();
    this.#notices.push(...this.#takePluginNotices());
    orNothing(() => this.#learning.add(entries));
    this.#keepOnlyWarnings();
  }

  /** Redacts files that the agent has written beside its log. Never throws: the user is told of one that stays raw. */
  cleanFiles(paths: string[], access: FileAccess = this.#port): Awaitable<void> {
    return run(this.#cleanFiles(paths, access));
  }

  /** Carries out `/context-gateway LINE`. Never rejects. */
  async runCommand(line: string): Promise<Reply> {
    try {
      return await run(this.#runCommand(line));
    } catch (error) {
      return { text: signed((error as Error).message), isError: true, isSecret: false };
    }
  }

  completeCommand(typed: string): Completion[] {
    return orNothing(() => this.#plugin.peek((session) => session.completeCommand(typed))) ?? [];
  }

  #open(instance: Instance): Session {
    if (!this.#setup) throw this.#startError;
    const session = this.#setup.open(instance);
    this.#learning.recall(session);
    if (this.#mode) session.setMode(this.#mode);
    this.#calls.resume(session);
    return session;
  }

  *#start(): Steps<void> {
    const { name: agent, directory, offersChoices } = this.#agent;
    try {
      const { configBytes } = this.#plugin.description.limits;
      this.#setup = yield* Setup.read(this.#port, { agent, directory, offersChoices }, configBytes);
      this.assertRunning();
      for (const problem of this.#setup.problems) this.reportProblem(problem);
      yield* this.#learning.catchUp();
      this.#keepOnlyWarnings();
    } catch (error) {
      this.#startError = error;
      const { message } = error instanceof Unavailable ? error : new Unavailable(error);
      this.reportProblem(`Nothing will be sent to a model, because ${message}. Reinstall or remove the package.`);
    }
  }

  #takePluginNotices(): Notice[] {
    return orNothing(() => this.#plugin.peek((session) => session.takeNotices())) ?? [];
  }

  /** The secrets in old history are no news. */
  #keepOnlyWarnings(): void {
    this.#notices.push(...this.#takePluginNotices().filter((notice) => notice.isWarning));
  }

  /** False if the plugin does not start. */
  *#catchUp(): Steps<boolean> {
    yield* wait(this.start());
    try {
      yield* this.#learning.catchUp();
      return true;
    } catch {
      return false;
    }
  }

  /** Checks a value, and again if the plugin then learned from files that the value named or that it had lost. */
  *#settle<Value>(value: Value, check: (value: Value) => Value): Steps<Value> {
    yield* this.#catchUp();
    const checked = check(value);
    const revision = orNothing(() => this.revision);
    const isRunning = yield* this.#catchUp();
    return isRunning && orNothing(() => this.revision) !== revision ? check(checked) : checked;
  }

  *#checkResult<Value extends Output>(call: EndedCall, output: Value): Steps<Value> {
    yield* wait(this.start());
    const normalized = observeAndNormalize(this.#plugin, call, output);
    return yield* this.#settle(normalized, (value) => redactOutput(this.#plugin, call, value));
  }

  *#cleanFiles(paths: string[], access: FileAccess): Steps<void> {
    for (const path of paths) {
      if (!(yield* this.#catchUp())) return;
      try {
        yield* cleanFile(this.#plugin, this.#port, access, path);
      } catch (error) {
        orNothing(() => this.reportProblem(`${this.wording("file-left-raw")} ${path} (${reasonOf(error)})`));
      }
    }
  }

  *#refresh(): Steps<void> {
    yield* this.#catchUp();
    this.assertRunning();
    const { grantsPath } = this.#setup as Setup;
    try {
      const onDisk = yield* readFile(this.#port, grantsPath, this.#plugin.description.limits.documentBytes);
      const text = this.#plugin.peek((session) => session.syncGrants(onDisk ?? new Uint8Array()));
      if (text !== undefined) yield* wait(this.#port.replace(grantsPath, text));
    } catch (error) {
      this.reportProblem(`${grantsPath} cannot be used (${reasonOf(error)}), so no grant outlasts this session.`);
    }
  }

  *#runCommand(line: string): Steps<Reply> {
    yield* this.#refresh();
    const setup = this.#setup as Setup;
    const userConfig = yield* setup.readUserConfig();
    const facts = {
      agentVersion: this.#agent.version,
      userConfig,
      keyPath: setup.keyPath,
      problems: [...this.#problems],
    };
    const reply = this.#plugin.call((session) => session.runCommand(line, facts));
    this.#mode = this.#plugin.peek((session) => session.status().mode);
    yield* this.#refresh();
    if (reply.userConfig !== undefined) yield* setup.saveUserConfig(reply.userConfig);
    return reply;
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
