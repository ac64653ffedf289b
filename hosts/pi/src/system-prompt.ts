// The system prompt: the line that explains placeholders, and the parts of it that Pi stores.
import type { BeforeAgentStartEvent, BeforeAgentStartEventResult } from "@earendil-works/pi-coding-agent";
import type { Gateway } from "../../core/gateway.ts";

const SECTION = "context-gateway";

export async function prepareSystemPrompt(
  gateway: Gateway,
  event: BeforeAgentStartEvent,
): Promise<BeforeAgentStartEventResult | undefined> {
  const note = gateway.placeholderNote;
  if (note === undefined) return undefined;
  const options = event.systemPromptOptions;

  // Only versions of Pi with `sections` store the system prompt. They store a section again whenever it differs from
  // the stored one, so its sources are redacted, not just the stored message.
  if (options.sections) {
    const { customPrompt, appendSystemPrompt, contextFiles, promptGuidelines, sections, skills } = options;
    const sources = { customPrompt, appendSystemPrompt, contextFiles, promptGuidelines, sections, skills };
    Object.assign(options, await gateway.redactRecord(sources, "session-log"));
    options.sections[SECTION] = note;
    if (options.forceSystemPrompt === undefined) return undefined;
  }
  // `/export` and `/share` include this text.
  return gateway.redactRecord({ systemPrompt: `${event.systemPrompt}\n\n${note}` }, "session-log");
}
