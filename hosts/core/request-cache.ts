// Every request carries the whole history. This remembers the answer for each piece of the last one, so that only
// what is new crosses into the plugin.
import type { Model } from "./contract.ts";
import { type Fields, isFields, matchesSnapshot } from "./json.ts";
import { applyPatches, type Patch, type Path } from "./patches.ts";
import { attempt, type Plugin } from "./plugin.ts";
import type { Steps } from "./steps.ts";
import { salvage } from "./withholding.ts";

/** Each further round needs a new secret or a new failure in text that has been checked already. */
const MAX_ROUNDS = 4;
/** Longer than the name of a model. */
const LONGEST_SETTING = 256;

/** A list, whose elements are pieces, or another member, which is one piece. */
interface Section {
  id: string;
  path: string[];
  isList: boolean;
  values: unknown[];
}

/** Paths begin at the piece. */
interface Piece {
  section: Omit<Section, "values">;
  snapshot: unknown;
  /** Withholds what the plugin cannot check. Kept across revisions, so that a failure is paid for once. */
  cuts: Patch[];
  /** The plugin's answer for the rest. */
  patches: Patch[];
  /** The revision and model for which that holds. Nothing until there is an answer. */
  validFor: string | undefined;
}

/** What a piece is judged with. */
interface Surroundings {
  selected: Model | undefined;
  /** The payload's short strings. They go along with any piece, since one of them names the model. */
  settings: Fields;
}

type Verdict = Pick<Piece, "cuts" | "patches">;

const REMOVAL: Patch[] = [{ path: [], action: "remove" }];

const isRemoved = (piece: Piece): boolean => piece.cuts === REMOVAL;
const isSetting = (value: unknown): boolean => typeof value === "string" && value.length <= LONGEST_SETTING;
const sectionId = (path: Path, isList: boolean): string => JSON.stringify([isList, ...path]);

function section(path: string[], value: unknown): Section {
  const isList = Array.isArray(value);
  return { id: sectionId(path, isList), path, isList, values: isList ? Array.from(value) : [value] };
}

/** Some APIs keep the history one level down. Such lists are left empty in the section of the object around them. */
function sectionsOf(payload: Fields): Section[] {
  return Object.entries(payload).flatMap(([name, member]) => {
    const isPlain = isFields(member) && Object.getPrototypeOf(member) === Object.prototype && !member.toJSON;
    const lists = isPlain ? Object.entries(member).filter(([, list]) => Array.isArray(list) && isFields(list[0])) : [];
    const emptying = lists.map(([key]): Patch => ({ path: [key], action: "set", value: [] }));
    return [section([name], applyPatches(member, emptying)), ...lists.map(([key, list]) => section([name, key], list))];
  });
}

function changesOf({ cuts, patches }: Verdict): Patch[] {
  return cuts.length === 0 ? patches : [...cuts, ...patches];
}

/** Anthropic's clients move their cache marks on with each request, which changes the message that had one. */
function isCleanWithoutMarks({ snapshot, cuts, patches }: Piece, value: unknown): boolean {
  if (cuts.length > 0 || patches.length > 0 || !isFields(snapshot)) return false;
  const unmarked = JSON.stringify(snapshot, (key, member) => (key === "cache_control" ? undefined : member));
  return matchesSnapshot(JSON.parse(unmarked), value);
}

/** What the answers for a section's pieces do to the payload. */
function patchesFor({ path, isList, values }: Section, pieces: Piece[]): Patch[] {
  if (!isList) return pieces.flatMap(changesOf).map((patch) => ({ ...patch, path: [...path, ...patch.path] }));
  if (pieces.every((piece) => changesOf(piece).length === 0)) return [];
  const kept = pieces.flatMap((piece, at) => (isRemoved(piece) ? [] : [applyPatches(values[at], changesOf(piece))]));
  return [{ path, action: "set", value: kept }];
}

/** One payload made of the settings and just these pieces. */
function assemble(groups: Iterable<Piece[]>, settings: Fields): Fields {
  let payload = settings;
  for (const group of groups) {
    const { path, isList } = (group[0] as Piece).section;
    const values = group.map((piece) => applyPatches(piece.snapshot, piece.cuts));
    const [name, key] = path as [string, string?];
    const value = isList ? values : values[0];
    payload = { ...payload, [name]: key === undefined ? value : { ...(payload[name] as Fields), [key]: value } };
  }
  return payload;
}

/** The piece that a path into an assembled payload leads to, and the rest of the path. */
function follow(groups: Map<string, Piece[]>, path: Path): [Piece | undefined, Path] {
  for (const depth of [2, 1]) {
    const piece = groups.get(sectionId(path.slice(0, depth), true))?.[path[depth] as number];
    if (piece) return [piece, path.slice(depth + 1)];
  }
  return [groups.get(sectionId(path.slice(0, 1), false))?.[0], path.slice(1)];
}

export class RequestCache {
  readonly #plugin: Plugin;
  #pieces = new Map<string, Piece[]>();

  constructor(plugin: Plugin) {
    this.#plugin = plugin;
  }

  /**
   * The payload as it may be sent: itself if nothing changed. Throws if no instance will start. One that was parsed
   * from a `text` never changes, so its pieces serve as their own snapshots.
   */
  *check(payload: Fields, selected: Model | undefined, text?: string): Steps<Fields> {
    const sections = sectionsOf(payload);
    const pieces = new Map(sections.map((section) => [section.id, this.#split(section, text !== undefined)]));
    this.#pieces = pieces;
    const settings = Object.fromEntries(Object.entries(payload).filter(([, value]) => isSetting(value)));
    yield* this.#settle([...pieces.values()].flat(), { selected, settings }, text);
    // Backwards, since an object's own patches may remove it, or a list in it.
    const patches = sections.reverse().flatMap((section) => patchesFor(section, pieces.get(section.id) ?? []));
    return applyPatches(payload, patches);
  }

  /**
   * The pieces of a section, with those that stand as they did in the last request carried over. One that was removed
   * is tried again, or a passing failure would leave every later request without it.
   */
  #split({ values, ...section }: Section, isParsed: boolean): Piece[] {
    const earlier = this.#pieces.get(section.id);
    return values.map((value, index) => {
      const piece = earlier?.[index];
      if (piece && !isRemoved(piece) && (piece.snapshot === value || matchesSnapshot(piece.snapshot, value)))
        return piece;
      const snapshot = isParsed ? value : this.#plugin.snapshot(value);
      const validFor = piece && isCleanWithoutMarks(piece, value) ? piece.validFor : undefined;
      return { section, snapshot, cuts: [], patches: [], validFor };
    });
  }

  #state({ selected, settings }: Surroundings): string {
    return [this.#plugin.revision, selected?.provider, selected?.id, settings.model].join("\n");
  }

  /** Gets an answer for every piece, and starts over when what the plugin learns on the way outdates the others. */
  *#settle(all: Piece[], surroundings: Surroundings, text: string | undefined): Steps<void> {
    for (let round = 0; round < MAX_ROUNDS; round++) {
      const state = this.#state(surroundings);
      const pieces = all.filter((piece) => !isRemoved(piece));
      const open = pieces.filter((piece) => piece.validFor !== state);
      if (open.length === 0) return;

      const isAsWritten = open.length === all.length && open.every((piece) => piece.cuts.length === 0);
      const verdicts = yield* attempt(this.#ask(open, surroundings, isAsWritten ? text : undefined));
      // The answer for a whole payload is final, whatever the plugin learned from it.
      const validFor = verdicts && open.length === pieces.length ? this.#state(surroundings) : state;
      for (const [index, piece] of open.entries()) {
        Object.assign(piece, verdicts?.[index] ?? (yield* this.#askAlone(piece, surroundings.selected)), { validFor });
      }
    }
  }

  *#askAlone(piece: Piece, selected: Model | undefined): Steps<Verdict> {
    const { cuts } = piece;
    const check = (snapshot: unknown) => this.#askAbout({ ...piece, snapshot, cuts: [] }, selected);
    const patches = yield* attempt(check(applyPatches(piece.snapshot, cuts)));
    if (patches) return { cuts, patches };
    return (yield* salvage(this.#plugin, piece.snapshot, "other", check)) ?? { cuts: REMOVAL, patches: [] };
  }

  /** Without the settings, which may be what failed. */
  *#askAbout(piece: Piece, selected: Model | undefined): Steps<Patch[]> {
    const [verdict] = yield* this.#ask([piece], { selected, settings: {} });
    return (verdict as Verdict).patches;
  }

  /** `text` is their JSON, if that is at hand. Throws if they were not checked. */
  *#ask(pieces: Piece[], { selected, settings }: Surroundings, text?: string): Steps<Verdict[]> {
    const groups = Map.groupBy(pieces, (piece) => piece.section.id);
    const verdicts = new Map<Piece, Verdict>(pieces.map((piece) => [piece, { cuts: piece.cuts, patches: [] }]));
    const json = text ?? JSON.stringify(assemble(groups.values(), settings));
    for (const patch of yield* this.#plugin.redact((session) => session.redactRequest(json, selected), json.length)) {
      const [piece, path] = follow(groups, patch.path);
      if (piece) verdicts.get(piece)?.patches.push({ ...patch, path });
      else if (!Object.hasOwn(settings, patch.path[0] ?? ""))
        throw new Error("an edit belongs to no piece of the request");
    }
    // An answer is only kept once it is known to fit.
    for (const [piece, verdict] of verdicts) applyPatches(piece.snapshot, changesOf(verdict));
    return [...verdicts.values()];
  }
}
