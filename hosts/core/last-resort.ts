// What is left of a value when the plugin cannot be asked at all. An agent stores something whatever a hook answers, so
// this one case needs the host to know the plugin's words, and how a stored message is laid out.
import type { Subject } from "./contract.ts";
import { type Fields, isFields } from "./json.ts";

export const WITHHELD_RESULT =
  "[Context Gateway withheld this output because it could not be checked for secrets. The tool did run.]";
export const WITHHELD_TEXT = "[Context Gateway withheld this text because it could not be checked for secrets.]";

/** Without these, an entry cannot be stored or replayed. */
const BOOKKEEPING = /^(type|id|timestamp|role|customType|toolName|api|provider|model|stopReason|usage|\w+(Id|_id))$/;
/** A call has yet to run, and a result must stay paired with it. */
const CALL_PARTS = ["toolCall", "tool_use"];

export function blanked<Value extends object>(value: Value, subject: Subject): Value {
  const note = subject === "tool-result" ? WITHHELD_RESULT : WITHHELD_TEXT;
  const blankPart = (part: unknown): unknown => {
    const { type } = isFields(part) ? part : ({} as Fields);
    if (subject === "live-message" && CALL_PARTS.includes(type as string)) return part;
    return type === "tool_result" ? blanked(part as Fields, "tool-result") : { type: "text", text: note };
  };
  const blankMember = (name: string, member: unknown): unknown => {
    if (BOOKKEEPING.test(name)) return member;
    if (typeof member === "string") return member && note;
    if (Array.isArray(member)) return name === "content" ? member.map(blankPart) : [];
    if (isFields(member)) return name === "message" ? blanked(member, subject) : {};
    return member;
  };
  return Object.fromEntries(Object.entries(value).map(([name, member]) => [name, blankMember(name, member)])) as Value;
}
