// Compaction and branch summaries, whose requests skip `before_provider_request`.
import type {
  ExtensionContext,
  SessionBeforeCompactEvent,
  SessionBeforeTreeEvent,
} from "@earendil-works/pi-coding-agent";
import { orNothing } from "../../core/errors.ts";
import type { Gateway } from "../../core/gateway.ts";
import { atOnce } from "../../core/steps.ts";

function redactRecord<Value extends object>(gateway: Gateway, record: Value): Value {
  return atOnce(gateway.redactRecord(record, "provider"));
}

function redactText(gateway: Gateway, summary: string): string {
  return redactRecord(gateway, { summary }).summary;
}

/**
 * Runs `redact`, and again if it taught the plugin a secret that earlier text may hold. False if the plugin does not
 * start, since a summary of withheld text would replace the history with nothing.
 */
function redactUntilSettled(gateway: Gateway, redact: () => void): boolean {
  try {
    const revision = gateway.revision;
    redact();
    if (gateway.revision !== revision) redact();
    return true;
  } catch (error) {
    gateway.warn(`No summary was requested: ${(error as Error).message}.`);
    return false;
  }
}

export function checkCompaction(
  gateway: Gateway,
  { preparation, customInstructions }: SessionBeforeCompactEvent,
  ctx: ExtensionContext,
): { cancel: true } | undefined {
  let instructions = customInstructions;
  const isChecked = redactUntilSettled(gateway, () => {
    for (const name of ["messagesToSummarize", "turnPrefixMessages"] as const) {
      preparation[name] = preparation[name].map((message) => redactRecord(gateway, message));
    }
    for (const name of ["read", "written", "edited"] as const) {
      const { paths } = redactRecord(gateway, { paths: [...preparation.fileOps[name]] });
      preparation.fileOps[name] = new Set(paths);
    }
    preparation.previousSummary &&= redactText(gateway, preparation.previousSummary);
    instructions &&= redactText(gateway, instructions);
  });
  if (!isChecked) return { cancel: true };
  if (instructions === customInstructions) return undefined;

  // Pi gives no way to change the instructions, so the user gets the command back with the secret hidden.
  const command = `/compact ${instructions}`;
  gateway.warn(`The instructions hold a secret, so nothing was sent. Run this instead: ${command}`);
  orNothing(() => ctx.mode === "tui" && ctx.ui.getEditorText() === "" && ctx.ui.setEditorText(command));
  return { cancel: true };
}

export function checkBranchSummary(
  gateway: Gateway,
  { preparation }: SessionBeforeTreeEvent,
): { cancel: true } | { customInstructions: string } | undefined {
  if (!preparation.userWantsSummary) return undefined;
  const { entriesToSummarize: entries, customInstructions: original } = preparation;
  const isChecked = redactUntilSettled(gateway, () => {
    // Change the array in place: Pi keeps using it.
    for (const [index, entry] of entries.entries()) entries[index] = redactRecord(gateway, entry);
    preparation.customInstructions &&= redactText(gateway, preparation.customInstructions);
  });
  if (!isChecked) return { cancel: true };
  const { customInstructions } = preparation;
  return customInstructions && customInstructions !== original ? { customInstructions } : undefined;
}
