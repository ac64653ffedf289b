// The last check before a provider.
import type { BeforeProviderRequestEvent, ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Model } from "../../core/contract.ts";
import { orNothing } from "../../core/errors.ts";
import type { Gateway } from "../../core/gateway.ts";
import { isFields } from "../../core/json.ts";
import { atOnce } from "../../core/steps.ts";
import { wrapMethod } from "./internals.ts";

type Stream = (model: Model, context: unknown, ...rest: unknown[]) => unknown;

interface PreparedRequest {
  provider: Record<"stream" | "streamSimple", Stream>;
}

function notSent(gateway: Gateway, cause: unknown): Error {
  const reason = `The request was not sent: ${(cause as Error).message}.`;
  gateway.warn(reason);
  return new Error(`Context Gateway: ${reason}`);
}

/** A payload that throws when read. Pi sends the raw one if a handler throws, and some APIs ignore an abort. */
function unsendable(error: Error): object {
  return {
    get model(): never {
      throw error;
    },
  };
}

export async function checkRequest(
  gateway: Gateway,
  { payload }: BeforeProviderRequestEvent,
  ctx: ExtensionContext,
): Promise<unknown> {
  try {
    const selected = ctx.model && { provider: ctx.model.provider, id: ctx.model.id };
    if (isFields(payload)) return await gateway.checkRequest(payload, selected);
    return (await gateway.checkRequest({ payload }, selected)).payload ?? null;
  } catch (error) {
    orNothing(() => ctx.abort());
    return unsendable(notSent(gateway, error));
  }
}

function guarded(gateway: Gateway, provider: PreparedRequest["provider"]): PreparedRequest["provider"] {
  const check = ({ id: model }: Model, context: unknown): unknown => {
    try {
      return atOnce(gateway.checkRequest({ model, context }, undefined, "context")).context;
    } catch (error) {
      throw notSent(gateway, error);
    }
  };
  return {
    ...provider,
    stream: (model, context, ...rest) => provider.stream(model, check(model, context), ...rest),
    streamSimple: (model, context, ...rest) => provider.streamSimple(model, check(model, context), ...rest),
  };
}

/**
 * A provider that an extension adds builds its own request, and need not fire `before_provider_request`. So it is
 * given a conversation that has been checked already. Pi's `context` event would not do: it misses summaries, the
 * system prompt of older versions, and what later extensions add.
 */
export function guardAddedProviders(gateway: Gateway, { modelRegistry: registry }: ExtensionContext): void {
  const isGuarded = wrapMethod<[Model], Promise<PreparedRequest>>(
    Reflect.get(registry, "runtime"),
    "prepareRequest",
    (prepare) =>
      async (model, ...rest) => {
        const prepared = await prepare(model, ...rest);
        if (!registry.getRegisteredProviderIds().includes(model.provider)) return prepared;
        return { ...prepared, provider: guarded(gateway, prepared.provider) };
      },
  );
  if (!isGuarded) gateway.reportProblem("In this Pi, a provider that an extension adds can get old history unchecked.");
}
