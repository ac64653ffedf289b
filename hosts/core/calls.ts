// A tool call before it runs: Native Compact, then the plugin's decision on its placeholders.
import type {
  Answer,
  Choice,
  Decision,
  Evidence,
  LabelledChoice,
  Question,
  Session,
  TargetFile,
  ToolCall,
} from "./contract.ts";
import { orNothing } from "./errors.ts";
import { applyPatches, toPatches } from "./patches.ts";
import { locate } from "./places.ts";
import type { Plugin } from "./plugin.ts";
import type { Port } from "./port.ts";
import { readFile } from "./setup.ts";
import { type Awaitable, run } from "./steps.ts";

export interface Call<Input> {
  id: string;
  toolName: string;
  input: Input;
}

/** What only the agent can find out about a call. */
export interface Inquiry {
  /** The absolute path that the tool would take this one for. Nothing if it would find no file. */
  resolve(path: string): Awaitable<string | undefined>;
  /** Puts a question to the user. Nothing if there is no user, or none answered in time. */
  ask(question: Question, choices: LabelledChoice[]): Awaitable<Choice | undefined>;
}

/** The input for the tool alone, which is the call's own object if nothing changed, or the text for the model. */
export type Verdict<Input> = { input: Input; refusal?: undefined } | { refusal: string };

const UNCHECKED =
  "Context Gateway could not check this call for placeholders, so it did not run. Try it with different input.";

function toVerdict<Input>(decision: Decision, input: Input): Verdict<Input> | undefined {
  if (decision.tag === "refuse") return { refusal: decision.val };
  return decision.tag === "run" ? { input: applyPatches(input, toPatches(decision.val)) } : undefined;
}

export class Calls {
  readonly #plugin: Plugin;
  readonly #port: Port;
  /** Brings the plugin up to date with the files that it learns from, and with the grants. */
  readonly #refresh: () => Promise<void>;
  readonly #inFlight = new Map<string, ToolCall>();
  #openQuestion: Promise<unknown> | undefined;

  constructor(plugin: Plugin, port: Port, refresh: () => Promise<void>) {
    this.#plugin = plugin;
    this.#port = port;
    this.#refresh = refresh;
  }

  /** Puts the calls in flight on an instance that replaces another. */
  resume(session: Session): void {
    for (const call of this.#inFlight.values()) session.beginCall(call);
  }

  /** Puts a call in flight, until `end`, and applies Native Compact. Fails open. */
  begin<Input>(call: Call<Input>): Verdict<Input> {
    return orNothing(() => this.#begin(call)) ?? { input: call.input };
  }

  /** Begins a call, and decides on it. Never rejects. */
  async review<Input>(call: Call<Input>, inquiry: Inquiry): Promise<Verdict<Input>> {
    const compacted = this.begin(call);
    if (compacted.refusal !== undefined) return compacted;
    const decide = () => this.#decide({ ...call, input: compacted.input }, inquiry);
    return decide()
      .catch(decide)
      .catch(() => ({ refusal: UNCHECKED }));
  }

  /** Takes the user's answer, also one that the host learns only as the call runs. */
  async choose(id: string, choice: Choice): Promise<void> {
    this.#plugin.peek((session) => session.choose(id, choice));
    await this.#refresh();
  }

  end(id: string): void {
    this.#inFlight.delete(id);
    orNothing(() => this.#plugin.peek((session) => session.endCall(id)));
  }

  forget(): void {
    this.#inFlight.clear();
  }

  #toToolCall({ id, toolName, input }: Call<unknown>): ToolCall {
    return { id, toolName, input: this.#plugin.toJson(input) };
  }

  #begin<Input>(call: Call<Input>): Verdict<Input> | undefined {
    const toolCall = this.#toToolCall(call);
    const decision = this.#plugin.call((session) => {
      session.beginCall(toolCall);
      return session.compactCall(toolCall);
    }, toolCall.input.length);
    // Only now, or a call that the plugin fails on would stop every later instance from opening.
    this.#inFlight.set(call.id, toolCall);
    return toVerdict(decision, call.input);
  }

  /** Brings the plugin the evidence that it asks for until it decides. Throws if it fails on the way. */
  async #decide<Input>(call: Call<Input>, inquiry: Inquiry): Promise<Verdict<Input>> {
    await this.#refresh();
    const plugin = this.#plugin;
    const { generation } = plugin;
    const toolCall = this.#toToolCall(call);
    const evidence: Evidence = {};
    // A fresh instance has lost the values, and could take a "yes" to restoring one for a "yes" to literal text.
    while (plugin.generation === generation) {
      const fileSize = evidence.file?.tag === "contents" ? evidence.file.val.length : 0;
      const decision = plugin.call(
        (session) => session.reviewCall(toolCall, evidence),
        toolCall.input.length + fileSize,
      );
      if (plugin.generation !== generation) break;
      if (decision.tag === "read-file") evidence.file = await this.#readTarget(call.id, decision.val, inquiry);
      else if (decision.tag !== "confirm") return toVerdict(decision, call.input) as Verdict<Input>;
      else if (evidence.answer) break;
      // One dialog would cover another, and the answer to the open one may settle this call too.
      else if (this.#openQuestion) await this.#openQuestion;
      else evidence.answer = await this.#askAlone(call.id, decision.val, inquiry);
    }
    throw new Error("the plugin came to no decision");
  }

  async #readTarget(id: string, path: string, inquiry: Inquiry): Promise<TargetFile> {
    const limit = this.#plugin.description.limits.documentBytes;
    try {
      const target = await inquiry.resolve(path);
      if (target === undefined) return { tag: "contents", val: new Uint8Array() };
      const location = await run(locate(this.#port, target));
      this.#plugin.peek((session) => session.locateFile(id, location));
      const contents = (await run(readFile(this.#port, target, limit + 1))) ?? new Uint8Array();
      return contents.length > limit ? { tag: "unreadable" } : { tag: "contents", val: contents };
    } catch {
      return { tag: "unreadable" };
    }
  }

  #askAlone(id: string, question: Question, inquiry: Inquiry): Promise<Answer> {
    const answer = this.#ask(id, question, inquiry)
      .catch((): Answer => "unanswered")
      .finally(() => {
        this.#openQuestion = undefined;
      });
    this.#openQuestion = answer;
    return answer;
  }

  async #ask(id: string, question: Question, inquiry: Inquiry): Promise<Answer> {
    const choices = this.#plugin.peek((session) => session.choices(id));
    const choice = await inquiry.ask(question, choices);
    if (!choice) return "unanswered";
    await this.choose(id, choice);
    return choice === "no" ? "declined" : "confirmed";
  }
}
