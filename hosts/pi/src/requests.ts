// The last check before a provider.
import type { BeforeProviderRequestEvent, ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Gateway } from "./gateway.ts";
import { isFields } from "./json.ts";
import { orNothing } from "./plugin.ts";

/** Pi sends the raw payload if a handler throws, and some APIs send it despite an abort. None can send this. */
function unsendable(reason: string): object {
  return {
    get model(): never {
      throw new Error(reason);
    },
  };
}

export function checkRequest(
  gateway: Gateway,
  { payload }: BeforeProviderRequestEvent,
  ctx: ExtensionContext,
): unknown {
  try {
    const selected = ctx.model && { provider: ctx.model.provider, id: ctx.model.id };
    if (isFields(payload)) return gateway.requests.check(payload, selected);
    return gateway.requests.check({ payload }, selected).payload ?? null;
  } catch (error) {
    const reason = `The request was not sent: ${(error as Error).message}.`;
    gateway.user.warn(ctx, reason);
    orNothing(() => ctx.abort());
    return unsendable(`Context Gateway: ${reason}`);
  }
}
