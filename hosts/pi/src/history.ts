// The placeholders in a session's entries.
import type { SessionEntry } from "@earendil-works/pi-coding-agent";

const PLACEHOLDER_START = "<SECRET:";
const PLACEHOLDER = /<SECRET:[\w-]+:[0-9a-f]{12}>/g;
const LEAD_CHARACTERS = 40;

function textsOf(root: object): string[] {
  const texts: string[] = [];
  const pending = new Set([root]);
  for (const value of pending) {
    if (ArrayBuffer.isView(value)) continue;
    for (const member of Object.values(value)) {
      if (typeof member === "object" && member !== null) pending.add(member);
      else if (typeof member === "string" && member.includes(PLACEHOLDER_START)) texts.push(member);
    }
  }
  return texts;
}

/** The strings that hold a placeholder. Their order matters: a value keeps the kind that it had first. */
export function textsWithPlaceholders(entries: SessionEntry[]): string[] {
  return entries.flatMap(textsOf);
}

/** Each placeholder, latest entries first, with the text just before it, which tells one password from another. */
export function placeholdersWithLeads(entries: SessionEntry[]): Map<string, string> {
  // The model's own arguments are stored raw, so a secret could stand beside a placeholder there. A diff in `details`
  // would lead with its gutter.
  const messages = entries.flatMap((entry) =>
    entry.type === "message" && entry.message.role !== "assistant" ? { ...entry.message, details: undefined } : [],
  );
  const leads = new Map<string, string>();
  for (const text of messages.toReversed().flatMap(textsOf)) {
    for (const { 0: placeholder, index } of text.matchAll(PLACEHOLDER)) {
      const before = text.slice(Math.max(0, index - LEAD_CHARACTERS), index);
      if (!leads.get(placeholder)) leads.set(placeholder, (before.split(/\p{Cc}/u).at(-1) ?? "").trim());
    }
  }
  return leads;
}
