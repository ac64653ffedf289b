// An OpenCode server runs many sessions. Each gets a gateway, which it shares with its subagents.
import { Gateway } from "../../core/gateway.ts";
import type { Fields } from "../../core/json.ts";
import { nodePort } from "../../core/node/port.ts";
import { viewsOf } from "./history.ts";
import type { AskPermission, Instance, Message } from "./opencode.ts";
import { SideFiles } from "./side-files.ts";

/** Beyond this, those that have been idle longest are closed. They open again as after a restart. */
const MAX_OPEN = 8;

export class Conversation {
  readonly gateway: Gateway;
  readonly sideFiles: SideFiles;
  readonly instance: Instance;
  /** The root session's id. Empty for the fallback conversation, which serves events that have no session. */
  readonly id: string;
  /** The newest known messages of each session in it. */
  readonly messages = new Map<string, Message[]>();
  /** The newest system prompt of each, before it was redacted. */
  readonly systemPrompts = new Map<string, string[]>();
  /** The open calls by id: who made each, or "checked" once its result has been redacted. */
  readonly openCalls = new Map<string, "model" | "user" | "checked">();
  askPermission: AskPermission | undefined;
  isBusy = false;

  constructor(instance: Instance, id: string, version: string) {
    this.instance = instance;
    this.id = id;
    const history = (): Fields[] => viewsOf([...this.messages.values()].flat()).map((view) => view.message);
    const { directory } = instance;
    this.gateway = new Gateway(nodePort, { name: "opencode", version, directory, history });
    this.sideFiles = new SideFiles(this.gateway);
  }
}

export class Conversations {
  readonly #opening = new Map<string, Promise<Conversation>>();
  /** By session id, least recently used first. */
  readonly #open = new Map<string, Conversation>();
  #standIn: Conversation | undefined;

  add(instance: Instance): void {
    this.#standIn = new Conversation(instance, "", "");
  }

  /** Forgets an instance that has closed, so that a reload reads the config again. */
  remove(instance: Instance): void {
    for (const conversation of this.#open.values()) if (conversation.instance === instance) this.#close(conversation);
  }

  cleanSideFiles(): void {
    for (const { sideFiles } of new Set(this.#open.values())) sideFiles.clean();
  }

  /** A synchronous look-up. A session that is not open gets the fallback conversation, which has no history. */
  find(sessionID: string): Conversation {
    return this.#open.get(sessionID) ?? (this.#standIn as Conversation);
  }

  async open(instance: Instance, sessionID: string): Promise<Conversation> {
    const opening = this.#opening.get(sessionID) ?? this.#load(instance, sessionID);
    this.#opening.set(sessionID, opening);
    const conversation = await opening;
    this.#open.delete(sessionID);
    const others = new Set(this.#open.values());
    others.delete(conversation);
    for (const other of [...others].slice(0, 1 - MAX_OPEN)) if (!other.isBusy) this.#close(other);
    this.#open.set(sessionID, conversation);
    return conversation;
  }

  /** If the stored history cannot be fetched, the session opens without it. Its requests are still checked. */
  async #load(instance: Instance, id: string): Promise<Conversation> {
    const { session } = instance.client;
    const orEmpty = () => ({ data: undefined });
    const [{ data: info }, { data: messages = [] }] = await Promise.all([
      session.get({ path: { id } }).catch(orEmpty),
      session.messages({ path: { id } }).catch(orEmpty),
    ]);
    const parent = info?.parentID ? await this.open(instance, info.parentID) : undefined;
    const conversation = parent ?? new Conversation(instance, id, info?.version ?? "");
    conversation.messages.set(id, messages);
    await (parent?.gateway.learnFrom(viewsOf(messages).map((view) => view.message)) ?? conversation.gateway.start());
    return conversation;
  }

  #close(conversation: Conversation): void {
    conversation.sideFiles.clean();
    for (const sessionID of conversation.messages.keys()) {
      this.#open.delete(sessionID);
      this.#opening.delete(sessionID);
    }
  }
}
