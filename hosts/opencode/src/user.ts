// Talking to the user: through `tui.ts`, through another client of the server, or, in `opencode run`, through the
// standard streams.
import { writeSync } from "node:fs";
import { isatty } from "node:tty";
import { isMainThread } from "node:worker_threads";
import { PAUSE_MS } from "../../core/answer-picker.ts";
import type { Choice, LabelledChoice, Question, Reply } from "../../core/contract.ts";
import { orNothing } from "../../core/errors.ts";
import { type Channel, openChannel, type ToServer, type ToTerminal } from "./channel.ts";
import type { Conversation } from "./conversations.ts";

export const PERMISSION = "context_gateway";

const STDOUT = 1;
const STDERR = 2;
const TOAST_MS = { info: 5000, warning: 15_000 };
const MAX_HASTY_ANSWERS = 5;

const commandLine = process.argv.slice(2);
/** `run` answers permission requests itself, and `--auto` does so in any interface. */
const isHeadless = isMainThread && commandLine.includes("run") && !commandLine.includes("--mini");
const approvesAll = ["--auto", "--yolo", "--dangerously-skip-permissions"].some((flag) => commandLine.includes(flag));

const write = (stream: number, text: string): void => void orNothing(() => writeSync(stream, `${text}\n`));

export class User {
  readonly #channel: Channel<ToTerminal>;
  readonly #footers = new Map<string, string>();
  /** What settles each open question, and the conversation that it belongs to. */
  readonly #questions = new Map<
    number,
    { conversation: Conversation; settle(choice?: Choice): void; choices: LabelledChoice[] }
  >();
  #questionCount = 0;
  #permissionRequests = 0;
  #hasTerminal = false;

  /** `onTerminal` is called when `tui.ts` has loaded. */
  constructor(onTerminal: () => void) {
    this.#channel = openChannel((message: ToServer) => {
      if (message.type === "answer") {
        const question = this.#questions.get(message.id);
        question?.settle(question.choices.find(({ label }) => label === message.label)?.choice ?? "no");
      } else if (message.type === "hello") {
        this.#hasTerminal = true;
        this.#footers.clear();
        onTerminal();
      }
    });
  }

  /** Tells the user what is new since the last event. Never throws. */
  update({ gateway, instance, id: sessionID }: Conversation): void {
    const notices = gateway.takeNotices();
    const message = notices.map(({ text }) => text).join("\n");
    const variant = notices.some(({ isWarning }) => isWarning) ? "warning" : "info";
    if (message && !isHeadless) {
      instance.client.tui.showToast({ body: { message, variant, duration: TOAST_MS[variant] } }).catch(() => {});
    }
    // Warnings also go to standard error, as no client may show toasts, unless that would draw over an interface.
    if (message && (isHeadless || (variant === "warning" && !isatty(STDERR)))) write(STDERR, message);

    const text = gateway.footer;
    if (!this.#hasTerminal || this.#footers.get(sessionID) === text) return;
    this.#footers.set(sessionID, text);
    this.#channel.send({ type: "footer", sessionID, text });
  }

  /** Shows the outcome of a command, never to the model. */
  async reply({ instance, id }: Conversation, { text, isError, isSecret }: Reply): Promise<void> {
    if (this.#hasTerminal) return this.#channel.send({ type: "show", text, isSecret });
    const canShow = !isSecret || (isHeadless && isatty(STDOUT));
    const shown = canShow
      ? text
      : "Context Gateway shows a secret only in OpenCode's own terminal, which does not store it.";
    if (isHeadless) {
      const hasFailed = isError || !canShow;
      write(hasFailed ? STDERR : STDOUT, shown);
      // Exit now, or the throw that stops the command would be reported as a server error.
      process.exit(hasFailed ? 1 : 0);
    }
    const parts = [{ type: "text", text: shown, ignored: true }];
    await instance.client.session.prompt({ path: { id }, body: { noReply: true, parts } });
  }

  /** Whether the user is at a client that has only OpenCode's own permission dialog. */
  get asksByPermission(): boolean {
    return !this.#hasTerminal && !isHeadless && !approvesAll;
  }

  /** Whether a question could be put once the model has called the plugin's tool. */
  needsTool({ askPermission }: Conversation): boolean {
    return this.asksByPermission && !askPermission;
  }

  async ask(conversation: Conversation, question: Question): Promise<Choice | undefined> {
    const { askPermission } = conversation;
    if (!this.#hasTerminal && !askPermission) return undefined;
    const id = ++this.#questionCount;
    const { promise, resolve: settle } = Promise.withResolvers<Choice | undefined>();
    const { title, message, choices, timeoutMs } = question;
    this.#questions.set(id, { conversation, settle, choices });
    // A permission request cannot be withdrawn, so it waits as OpenCode's own do.
    const timer = this.#hasTerminal ? setTimeout(() => settle(undefined), timeoutMs) : undefined;
    if (this.#hasTerminal)
      this.#channel.send({ type: "ask", id, title, message, labels: choices.map(({ label }) => label) });
    else this.#askPermission(conversation, question).then(settle);
    try {
      return await promise;
    } finally {
      clearTimeout(timer);
      this.#questions.delete(id);
      this.#channel.send({ type: "withdraw", id });
    }
  }

  /** For a conversation that has been interrupted. */
  withdrawQuestions(conversation: Conversation): void {
    for (const question of this.#questions.values()) if (question.conversation === conversation) question.settle();
  }

  notePermissionRequest(permission: string): void {
    if (permission.startsWith(PERMISSION)) this.#permissionRequests++;
  }

  async #askPermission(
    { askPermission }: Conversation,
    { title, message, choices }: Question,
  ): Promise<Choice | undefined> {
    // Allowing means "For this session". A value that is not known has no such choice, only "Keep the placeholder".
    const yes = choices.find(({ choice }) => choice === "session") ?? choices.at(-1);
    // Some clients show only the permission's name, and others only its patterns.
    const permission = `${PERMISSION}: ${title}\n${message}\nAllowing it means: ${yes?.label}.`;
    // The dialog opens on "Allow". An answer that comes too fast was probably a key meant for the prompt, so ask again.
    for (let attempt = 0; attempt < MAX_HASTY_ANSWERS; attempt++) {
      const [asked, requests] = [performance.now(), this.#permissionRequests];
      try {
        await askPermission?.({ permission, patterns: [message], always: [], metadata: {} });
      } catch {
        return "no";
      }
      // A rule that allows everything raises no request.
      if (performance.now() - asked >= PAUSE_MS && this.#permissionRequests > requests) return yes?.choice;
    }
    return undefined;
  }
}
