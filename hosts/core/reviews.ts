// A tool call before it runs, and the parts of its review that only the agent can play.
import type { Answer, Choice, Need, Question, ToolCall } from "./contract.ts";
import { NOTHING } from "./machine.ts";
import { applyPatches } from "./patches.ts";
import { attempt, editsOf, type Help, type Plugin } from "./plugin.ts";
import { type Awaitable, run, type Steps } from "./steps.ts";

export interface Call<Input> {
  id: string;
  toolName: string;
  input: Input;
  /** The folder that it runs in, if that is not the session's. */
  directory?: string;
}

/** What only the agent can find out about a call. */
export interface Inquiry {
  /** The absolute path that the tool would take this one for. With nothing, it is read as a shell would. */
  resolve(path: string): Awaitable<string | undefined>;
  /** Puts a question to the user. Nothing if there is no user, or none answered in time. */
  ask(question: Question): Awaitable<Choice | undefined>;
}

/** The input for the tool alone, which is the call's own object if nothing changed, or the text for the model. */
export type Verdict<Input> = { input: Input; refusal?: undefined } | { refusal: string };

async function answerBy(inquiry: Inquiry, need: Extract<Need, { tag: "ask" | "resolve" }>): Promise<Answer> {
  try {
    if (need.tag === "ask") {
      const choice = await inquiry.ask(need.val);
      return choice ? { tag: "choice", val: choice } : NOTHING;
    }
    const path = await inquiry.resolve(need.val);
    return path === undefined ? NOTHING : { tag: "path", val: path };
  } catch (error) {
    return { tag: "failed", val: String(error) };
  }
}

export class Reviews {
  readonly #plugin: Plugin;
  /** The review that has put a question. One dialog would cover another, so the others wait until it is over. */
  #asking: Promise<void> | undefined;

  constructor(plugin: Plugin) {
    this.#plugin = plugin;
  }

  /** Never rejects. */
  async review<Input>(call: Call<Input>, inquiry: Inquiry): Promise<Verdict<Input>> {
    const { promise: thisReview, resolve: end } = Promise.withResolvers<void>();
    const help: Help = (need) => {
      if (need.tag === "resolve") return answerBy(inquiry, need);
      if (need.tag !== "ask") return undefined;
      this.#asking ??= thisReview;
      return this.#asking === thisReview ? answerBy(inquiry, need) : this.#asking.then(() => ({ tag: "later" }));
    };
    try {
      const decide = () => run(attempt(this.decide(call, "model", help)));
      return (await decide()) ?? (await decide()) ?? { refusal: this.#plugin.description.wording.uncheckedCall };
    } catch (error) {
      return { refusal: `Context Gateway did not let this call run, because ${(error as Error).message}.` };
    } finally {
      if (this.#asking === thisReview) this.#asking = undefined;
      end();
    }
  }

  /** Puts a call in flight, unless it is refused. Throws if the plugin fails on it. */
  *decide<Input>(call: Call<Input>, caller: ToolCall["caller"], help?: Help): Steps<Verdict<Input>> {
    const plugin = this.#plugin;
    yield* plugin.open();
    const toolCall = { ...call, input: plugin.toJson(call.input), caller };
    const conclusion = yield* plugin.report((session) => session.reviewCall(toolCall), toolCall.input.length, help);
    if (conclusion.decision.tag === "refuse") return { refusal: conclusion.decision.val };
    const input = applyPatches(call.input, editsOf(conclusion));
    // Only now, or a call that the plugin fails on would stop every later instance from opening.
    plugin.calls.set(call.id, toolCall);
    return { input };
  }
}
