// What the handlers of one Pi session share.
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Finding, Instance, LifecycleEvent, Mode, PiLibrary, Redaction, Session, Status } from "./contract.ts";
import { placeholdersWithLeads, textsWithPlaceholders } from "./history.ts";
import { snapshot } from "./json.ts";
import { type Patch, toPatches } from "./patches.ts";
import { orNothing, Plugin, type Work } from "./plugin.ts";
import { describeProblem, footer, newSecretsNotice } from "./reports.ts";
import { RequestCache } from "./request-cache.ts";
import { Setup } from "./setup.ts";
import { User } from "./user.ts";

const IDLE_START_MS = 150;

export class Gateway {
  readonly library: PiLibrary;
  readonly setup: Setup;
  readonly plugin = new Plugin((instance) => this.#open(instance));
  readonly requests = new RequestCache(this);
  readonly user = new User();
  /** The mode that the user chose in this session, if any. */
  mode: Mode | undefined;
  /** What this Pi does not let the adapter do, in words for the user. */
  readonly hostProblems = new Set<string>();
  /** The placeholders found in this session, oldest first. Some are in requests only, and so in no history. */
  readonly #found = new Set<string>();
  readonly #log: ExtensionContext["sessionManager"];
  #unannounced: Finding[] = [];
  #failuresAnnounced = 0;
  #isStarted = false;
  #idleStart: NodeJS.Timeout | undefined;

  constructor(library: PiLibrary, ctx: ExtensionContext) {
    this.library = library;
    this.setup = new Setup(ctx.cwd);
    this.#log = ctx.sessionManager;
  }

  /** Opens the plugin and tells the user how it stands, unless that has been done. */
  start(ctx: ExtensionContext): void {
    if (this.#isStarted) return;
    this.#isStarted = true;
    if (this.status?.firewall) this.#learnFromLog();
    for (const problem of this.problems()) this.user.warn(ctx, problem);
    this.updateUser(ctx);
  }

  /** Lets Pi finish starting first. Any event that comes sooner starts the plugin itself. */
  startWhenIdle(ctx: ExtensionContext): void {
    this.#idleStart = setTimeout(() => this.start(ctx), IDLE_START_MS).unref();
  }

  lifecycle(event: LifecycleEvent): void {
    if (event === "shutdown") clearTimeout(this.#idleStart);
    if (this.#isStarted) this.plugin.attempt((session) => session.lifecycle(event));
  }

  /** Nothing if the plugin does not start. */
  get status(): Status | undefined {
    return orNothing(() => this.plugin.peek((session) => session.status()));
  }

  /** Differs whenever text that was checked before could now come out differently. */
  get revision(): string {
    const revision = this.plugin.peek((session) => session.revision());
    return `${this.plugin.failures}.${revision}`;
  }

  /** All that is wrong with the plugin, the key and the config. */
  problems(): string[] {
    try {
      const { configProblems } = this.plugin.peek((session) => session.status());
      return [...this.setup.problems, ...configProblems.map(describeProblem), ...this.hostProblems];
    } catch (error) {
      return [`Nothing will be sent to a model, because ${(error as Error).message}. Reinstall or remove the package.`];
    }
  }

  /** The session's placeholders, each with the text before it where the log has that. */
  placeholders(): Map<string, string> {
    const leads = placeholdersWithLeads(this.#log.getEntries());
    for (const placeholder of this.#found) if (!leads.has(placeholder)) leads.set(placeholder, "");
    return leads;
  }

  /** A copy of the value that JSON can carry. One that is too deep stays too deep, so the plugin refuses it. */
  snapshot(value: unknown): unknown {
    return snapshot(value, this.plugin.description.limits.nestingDepth + 1);
  }

  toJson(value: unknown): string {
    return JSON.stringify(this.snapshot(value)) ?? "null";
  }

  /** Makes one `redact-*` call and notes what it found. Throws if the input was not checked. */
  redact(work: Work<Redaction>, characters: number): Patch[] {
    const { edits, findings } = this.plugin.call(work, characters);
    this.note(findings);
    return toPatches(edits);
  }

  note(findings: Finding[]): void {
    for (const finding of findings) {
      this.#found.add(finding.placeholder);
      if (finding.isNew) this.#unannounced.push(finding);
    }
    for (const oldest of this.#found) {
      if (this.#found.size <= this.plugin.description.limits.rememberedPlaceholders) break;
      this.#found.delete(oldest);
    }
  }

  /** Tells the user what is new since the last event. Never throws, or Pi would discard that event's answer. */
  updateUser(ctx: ExtensionContext): void {
    const findings = this.#unannounced.splice(0);
    const hasFailed = this.plugin.failures > this.#failuresAnnounced;
    this.#failuresAnnounced = this.plugin.failures;
    if (hasFailed) this.user.warn(ctx, "The plugin failed and was restarted. What it could not check is withheld.");
    if (findings.length > 0) this.user.inform(ctx, newSecretsNotice(findings));
    this.user.setFooter(ctx, footer(this.status));
  }

  #open(instance: Instance): Session {
    const session = this.setup.open(instance);
    for (const text of textsWithPlaceholders(this.#log.getEntries())) session.recall(text);
    session.recall([...this.#found].join(" "));
    if (this.mode) session.setMode(this.mode);
    return session;
  }

  /**
   * Some secrets have no placeholder in the log: those in the model's arguments, and those stored with no hygiene or
   * before the package was installed. No request shows them to the plugin once they have been compacted away.
   */
  #learnFromLog(): void {
    orNothing(() => {
      const entries = this.#log.getEntries().map((entry) => this.toJson(entry));
      this.plugin.callOnEach(entries, (session, entry) => this.note(session.redactRecord(entry, "provider").findings));
    });
    this.#unannounced = [];
  }
}
