// Every request carries the whole history. This remembers the answer for each piece of the last one, so that only
// what is new crosses into the plugin.
import type { Model } from "./contract.ts";
import type { Gateway } from "./gateway.ts";
import { type Fields, matchesSnapshot } from "./json.ts";
import { applyPatches, type Patch, toPatches } from "./patches.ts";
import { orNothing } from "./plugin.ts";
import { salvage } from "./withholding.ts";

/** Each further round needs a new secret or a new failure in text that has been checked already. */
const MAX_ROUNDS = 4;

/** A member of the payload, or one element of a member that is an array. Paths begin at the piece. */
interface Piece {
  member: string;
  isElement: boolean;
  snapshot: unknown;
  /** Withholds what the plugin cannot check. Kept across revisions, so that a failure is paid for once. */
  cuts: Patch[];
  /** The plugin's answer for the rest, if it has given one under the current revision. */
  patches: Patch[] | undefined;
}

const REMOVAL: Patch[] = [{ path: [], action: "remove" }];

const isRemoved = (piece: Piece): boolean => piece.cuts === REMOVAL;

function patched(value: unknown, { cuts, patches }: Piece): unknown {
  if (!patches) throw new Error("a piece of the request was not checked");
  return applyPatches(applyPatches(value, cuts), patches);
}

export class RequestCache {
  readonly #gateway: Gateway;
  #pieces = new Map<string, Piece[]>();
  /** The revision and model for which the pieces' patches hold. */
  #validFor = "";
  #selected: Model | undefined;
  #payloadModel: string | undefined;

  constructor(gateway: Gateway) {
    this.#gateway = gateway;
  }

  /** The payload, redacted and then sanitized. Throws if no instance will start. */
  check(payload: Fields, selected: Model | undefined): Fields {
    this.#selected = selected;
    this.#payloadModel = typeof payload.model === "string" ? payload.model : undefined;
    const members = Object.entries(payload);
    this.#pieces = new Map(members.map(([member, value]) => [member, this.#split(member, value)]));
    this.#settle([...this.#pieces.values()].flat());

    return Object.fromEntries(
      members.flatMap(([member, value]) => {
        const pieces = this.#pieces.get(member) as Piece[];
        if (Array.isArray(value)) {
          return [[member, pieces.flatMap((piece, index) => (isRemoved(piece) ? [] : [patched(value[index], piece)]))]];
        }
        const result = patched(value, pieces[0] as Piece);
        return result === undefined && value !== undefined ? [] : [[member, result]];
      }),
    );
  }

  /**
   * The pieces of a member, with those that stand as they did in the last request carried over. One that was removed
   * is tried again, or a passing failure would leave every later request without it.
   */
  #split(member: string, value: unknown): Piece[] {
    const isElement = Array.isArray(value);
    const earlier = this.#pieces.get(member);
    return Array.from(isElement ? value : [value], (part, index) => {
      const piece = earlier?.[index];
      if (piece?.isElement === isElement && !isRemoved(piece) && matchesSnapshot(piece.snapshot, part)) return piece;
      return { member, isElement, snapshot: this.#gateway.snapshot(part), cuts: [], patches: undefined };
    });
  }

  #state(): string {
    return [this.#gateway.revision, this.#selected?.provider, this.#selected?.id, this.#payloadModel].join("\n");
  }

  /** Gets an answer for every piece, and starts over when what the plugin learns on the way outdates the others. */
  #settle(pieces: Piece[]): void {
    for (let round = 0; round < MAX_ROUNDS; round++) {
      const state = this.#state();
      if (state !== this.#validFor) for (const piece of pieces) piece.patches = isRemoved(piece) ? [] : undefined;
      this.#validFor = state;

      const open = pieces.filter((piece) => !piece.patches);
      if (open.length === 0) return;
      const answers = orNothing(() => this.#ask(open));
      for (const [index, piece] of open.entries()) piece.patches = answers?.[index] ?? this.#askAlone(piece);
      if (answers && open.length === pieces.length) this.#validFor = this.#state();
    }
  }

  #askAlone(piece: Piece): Patch[] {
    const check = (snapshot: unknown): Patch[] => this.#ask([{ ...piece, snapshot, cuts: [] }])[0] as Patch[];
    const patches = orNothing(() => check(applyPatches(piece.snapshot, piece.cuts)));
    if (patches) return patches;
    const salvaged = salvage(this.#gateway, piece.snapshot, check);
    piece.cuts = salvaged?.cuts ?? REMOVAL;
    return salvaged?.patches ?? [];
  }

  /** The patches for each piece, from one payload made of just these pieces. Throws if that was not checked. */
  #ask(pieces: Piece[]): Patch[][] {
    const groups = Map.groupBy(pieces, (piece) => piece.member);
    const members = Array.from(groups, ([member, group]) => {
      const values = group.map((piece) => applyPatches(piece.snapshot, piece.cuts));
      return [member, group[0]?.isElement ? values : values[0]];
    });
    // The sanitizer falls back on the payload's own model.
    const json = JSON.stringify(Object.fromEntries([["model", this.#payloadModel], ...members]));
    const redactions = this.#gateway.redact((session) => session.redactRequest(json), json.length);
    const removals = this.#gateway.plugin.attempt(
      (_session, { gateway }) => gateway.sanitizeRequest(json, this.#selected),
      json.length,
    );

    const answers = new Map(pieces.map((piece) => [piece, [] as Patch[]]));
    for (const patch of [...redactions, ...toPatches(removals ?? [])]) {
      const [member, ...path] = patch.path;
      const group = groups.get(member as string);
      if (!group && member === "model") continue;
      const piece = group?.[group[0]?.isElement ? (path.shift() as number) : 0];
      if (!piece) throw new Error("an edit belongs to no piece of the request");
      answers.get(piece)?.push({ ...patch, path });
    }
    // An answer is only kept once it is known to fit.
    for (const [piece, patches] of answers) patched(piece.snapshot, { ...piece, patches });
    return [...answers.values()];
  }
}
