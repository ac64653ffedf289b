// The placeholders in a session's entries.
import type { SessionEntry } from "@earendil-works/pi-coding-agent";

const PLACEHOLDER_START = "<SECRET:";
const PLACEHOLDER = /<SECRET:[\w-]+:[0-9a-f]{12}>/g;
const LEAD_CHARACTERS = 40;

/** The strings that hold a placeholder, latest entries first: all that the plugin needs of a history. */
export function textsWithPlaceholders(entries: SessionEntry[]): string[] {
  const texts: string[] = [];
  const pending = new Set<object>(entries.toReversed());
  for (const value of pending) {
    if (ArrayBuffer.isView(value)) continue;
    for (const member of Object.values(value)) {
      if (typeof member === "object" && member !== null) pending.add(member);
      else if (typeof member === "string" && member.includes(PLACEHOLDER_START)) texts.push(member);
    }
  }
  return texts;
}

/** Each placeholder with the text just before it, by which the user can tell one password from another. */
export function placeholdersWithLeads(entries: SessionEntry[]): Map<string, string> {
  // The model's own arguments are stored raw, so a secret could stand beside a placeholder there.
  const redacted = entries.filter((entry) => entry.type === "message" && entry.message.role !== "assistant");
  const leads = new Map<string, string>();
  for (const text of textsWithPlaceholders(redacted)) {
    for (const { 0: placeholder, index } of text.matchAll(PLACEHOLDER)) {
      const before = text.slice(Math.max(0, index - LEAD_CHARACTERS), index);
      if (!leads.get(placeholder)) leads.set(placeholder, (before.split(/\p{Cc}/u).at(-1) ?? "").trim());
    }
  }
  return leads;
}
