// The real Pi, driven over its RPC mode.
import { JsonLinesProcess } from "./json-lines.mjs";

export class PiProcess extends JsonLinesProcess {
  #ids = 0;
  #askUser;
  #lastMessage = {};

  constructor(child, askUser) {
    super(child);
    this.#askUser = askUser;
    this.reset();
  }

  reset() {
    /** `answer` is given each question as { text, options }, and returns the option chosen, if any. */
    Object.assign(this, { errors: [], notices: [], questions: [], footer: undefined, answer: this.#askUser });
  }

  receive(event) {
    if (event.type === "extension_error") this.errors.push(`an extension threw in ${event.event}: ${event.error}`);
    if (event.type === "extension_ui_request") this.#show(event);
    if (event.type === "message_end") this.#lastMessage = event.message;
    return event.type === "response" ? `response ${event.id}` : event.type;
  }

  async #show({ id, method, title, message, options = ["No", "Yes"], ...request }) {
    if (method === "notify") this.notices.push({ text: message, level: request.notifyType });
    if (method === "setStatus" && request.statusKey === "context-gateway") this.footer = request.statusText;
    if (method !== "confirm" && method !== "select") return;
    const text = [title, message].filter(Boolean).join("\n");
    this.questions.push(text);
    const value = await this.answer({ text, options });
    const answer = method === "confirm" ? { confirmed: value !== "No" } : { value };
    this.write({ type: "extension_ui_response", id, ...(value ? answer : { cancelled: true }) });
  }

  async send(type, fields) {
    const id = String(++this.#ids);
    this.write({ id, type, ...fields });
    const response = await this.next(`response ${id}`);
    if (!response.success) throw new Error(`${type} failed: ${response.error}`);
    return response.data;
  }

  /** Runs a turn, and gives its last message. */
  async prompt(message) {
    await Promise.all([this.next("agent_settled"), this.send("prompt", { message })]);
    return this.#lastMessage;
  }

  /** Runs a slash command, and gives what it told the user. */
  async command(message) {
    const before = this.notices.length;
    await this.send("prompt", { message });
    return this.notices
      .slice(before)
      .map((notice) => notice.text)
      .join("\n");
  }
}
