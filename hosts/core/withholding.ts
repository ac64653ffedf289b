// Failing closed: when a value cannot be checked whole, finds the pieces at fault and withholds only those.
import type { Destination } from "./contract.ts";
import { orNothing } from "./errors.ts";
import { type Fields, isFields, snapshot } from "./json.ts";
import { applyPatches, type Patch, type Path } from "./patches.ts";
import type { Plugin } from "./plugin.ts";

export const WITHHELD =
  "[Withheld by Context Gateway, which could not check this for secrets. If it is a tool's result, the tool did run.]";

/** Longer than any role, type or id, which must stay for a message to make sense. */
const LONGEST_LABEL = 128;
/** The levels that a piece may sit below the root of the document in which it is checked. */
const ENCLOSING_LEVELS = 2;
/** Pi's own bookkeeping, without which a message cannot be stored or replayed. */
const BOOKKEEPING = new Set(
  [
    "type id parentId timestamp firstKeptEntryId fromId targetId",
    "role customType toolCallId toolName api provider model stopReason usage",
  ].flatMap((names) => names.split(" ")),
);

/** Asks the plugin about a value, and throws if it gave no answer. */
type Check<Value> = (value: Value) => Patch[];

interface Text {
  text: string;
  path: Path;
  isKey: boolean;
}

function* textsOf(value: unknown, path: Path): Generator<Text> {
  if (typeof value === "string") yield { text: value, path, isKey: false };
  else if (Array.isArray(value))
    for (const [index, element] of value.entries()) yield* textsOf(element, [...path, index]);
  else if (isFields(value)) {
    for (const [key, member] of Object.entries(value)) {
      yield* textsOf(member, [...path, key]);
      yield { text: key, path: [...path, key], isKey: true };
    }
  }
}

function withhold({ text, path, isKey }: Text): Patch {
  if (isKey) return { path, action: "remove" };
  // Some APIs carry a tool's arguments as JSON in a string, and reject any other text there.
  return { path, action: "set", value: text.startsWith("{") ? JSON.stringify({ withheld: WITHHELD }) : WITHHELD };
}

function failingTexts(plugin: Plugin, texts: Text[]): Text[] {
  const failed = plugin.callOnEach(
    texts.map(({ text }) => text),
    (session, text) => plugin.note(session.redactText(new TextEncoder().encode(text), "provider").findings),
  );
  return failed.map((index) => texts[index] as Text);
}

/**
 * For a value that failed its check: the `cuts` that make it pass while keeping its shape, and the `patches` for what
 * is left. Gives nothing if no cuts will do.
 */
export function salvage(
  plugin: Plugin,
  value: unknown,
  check: Check<unknown>,
): { cuts: Patch[]; patches: Patch[] } | undefined {
  const depth = plugin.description.limits.nestingDepth - ENCLOSING_LEVELS;
  const texts = [...textsOf(snapshot(value, depth, WITHHELD), [])];
  const failing = new Set(failingTexts(plugin, texts));
  const isAtFault = (text: Text): boolean => failing.has(text) || text.text === WITHHELD;
  const isAtFaultOrLong = (text: Text): boolean => isAtFault(text) || text.text.length > LONGEST_LABEL;

  for (const isCut of [isAtFault, isAtFaultOrLong]) {
    const cuts = texts.filter(isCut).map(withhold);
    const patches = orNothing(() => check(applyPatches(value, cuts)));
    if (patches) return { cuts, patches };
  }
  return undefined;
}

function emptied(value: unknown): unknown {
  if (typeof value === "string") return value && WITHHELD;
  if (Array.isArray(value)) return [];
  return isFields(value) ? {} : value;
}

/**
 * Redacts a result, a message or a record, and never throws. If that fails, each content part and each other member
 * is checked on its own. Parts for which `mustStay` holds are never withheld.
 */
export function redactOrWithhold<Value extends object>(
  plugin: Plugin,
  value: Value,
  check: Check<Fields>,
  mustStay: (part: unknown) => boolean = () => false,
): Value {
  const redact = (fields: Fields): Fields | undefined => orNothing(() => applyPatches(fields, check(fields)));
  const whole = redact(value as Fields);
  if (whole) return whole as Value;

  const members = Object.entries(value);
  const frame = Object.fromEntries(members.filter(([name]) => BOOKKEEPING.has(name)));

  const redactPart = (part: unknown): unknown => {
    if (mustStay(part)) return part;
    const parts = redact({ ...frame, content: [part] })?.content as unknown[] | undefined;
    return parts?.[0] ?? { type: "text", text: WITHHELD };
  };
  const redactMember = (name: string, member: unknown): unknown => {
    if (BOOKKEEPING.has(name)) return member;
    if (name === "content" && Array.isArray(member)) return member.map(redactPart);
    const alone = { ...frame, [name]: member };
    const salvaged = (): Fields | undefined => {
      const found = salvage(plugin, alone, (rest) => check(rest as Fields));
      return found && applyPatches(alone, [...found.cuts, ...found.patches]);
    };
    return (redact(alone) ?? orNothing(salvaged))?.[name] ?? emptied(member);
  };

  const pieces = Object.fromEntries(members.map(([name, member]) => [name, redactMember(name, member)]));
  // A later piece may have shown that something in an earlier one is a secret.
  return (redact(pieces) ?? pieces) as Value;
}

/** Redacts a session entry, or anything else that will not run again. Never throws. */
export function redactRecord<Value extends object>(plugin: Plugin, record: Value, destination: Destination): Value {
  return redactOrWithhold(plugin, record, (fields) => {
    const json = plugin.toJson(fields);
    return plugin.redact((session) => session.redactRecord(json, destination), json.length);
  });
}

/** It has yet to run, so withholding it would change the agent's work. */
const isToolCall = (part: unknown): boolean => isFields(part) && part.type === "toolCall";

/** Redacts a finished message. Never throws. */
export function redactMessage<Value extends object>(plugin: Plugin, message: Value): Value {
  const check = (fields: Fields): Patch[] => {
    const json = plugin.toJson(fields);
    return plugin.redact((session) => session.redactMessage(json), json.length);
  };
  return redactOrWithhold(plugin, message, check, isToolCall);
}
