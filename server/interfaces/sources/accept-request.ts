import type { IncomingHttpHeaders } from "node:http";
import { legacyHookDecode } from "@exodus/bytes/encoding.js";
import { z } from "zod";
import { faultOfClaim } from "../../../common/check-signature.ts";
import type { Definition } from "../../catalog/kinds.ts";
import type { Engine } from "../../engine/engine.ts";
import { publicId } from "../../engine/messages/message.ts";
import { type Put, putMessages } from "../../engine/messages/put-messages.ts";
import { PutOptions } from "../../engine/messages/put-options.ts";
import { readJson } from "../../expressions/read-json.ts";
import { Failure, isJsonObject, type Result } from "../../expressions/values.ts";
import { Scope } from "../../identity/tenants/scope.ts";
import { Refusal } from "../../platform/errors.ts";
import { digestOf } from "../../platform/secrets.ts";
import { sourceSecret } from "./define-source.ts";
import { keptHeaders } from "./kept-headers.ts";
import { type Incoming, providers } from "./providers.ts";

export const Accepted = z.object({
  id: z.string().nullable().describe("The event's message. Null for a repeat whose bytes differ from the first."),
});

function incoming(headers: IncomingHttpHeaders, body: Buffer): Incoming {
  let json: Result | undefined;
  return {
    header: (name) => headers[name.toLowerCase()]?.toString(),
    field(name) {
      json ??= readJson(legacyHookDecode(body, "utf-8"));
      const value = json instanceof Failure || !isJsonObject(json) ? undefined : json[name];
      return ["string", "number", "bigint"].includes(typeof value) ? `${value}` : undefined;
    },
  };
}

function verify({ vault, clock }: Engine, source: Definition<"source">, request: Incoming, body: Buffer): void {
  const { settings } = source;
  const provider = providers[settings.provider];
  const secret = sourceSecret(vault, source);
  if (!secret) throw new Refusal("invalid_signature", "The source has no secret yet. Give it the provider's.");
  const claim = provider.claim(secret, request, settings);
  const fault = claim
    ? faultOfClaim(claim, body, clock.now(), settings.toleranceSeconds)
    : `The request needs ${provider.needs(settings)}.`;
  if (fault) throw new Refusal("invalid_signature", fault);
}

/** Puts a provider's request on the source's queue, if it is signed and its event is new. */
export async function acceptRequest(
  engine: Engine,
  source: Definition<"source">,
  headers: IncomingHttpHeaders,
  body: Buffer,
): Promise<z.infer<typeof Accepted>> {
  const { settings, manager, tenantId } = source;
  const request = incoming(headers, body);
  verify(engine, source, request, body);
  const event = providers[settings.provider].event(request, settings);
  const { label, correlationId, contentType } = PutOptions.shape;
  const put: Put = {
    body,
    headers: keptHeaders(headers),
    // A verified event is kept even if a property does not fit, since the provider could not mend it.
    contentType: contentType.safeParse(headers["content-type"]).data,
    label: label.safeParse(event.type).data,
    correlationId: correlationId.safeParse(event.id).data,
    idempotencyKey: event.id ? `source ${source.id} ${digestOf(event.id)}` : undefined,
  };
  try {
    const scope = Scope.ofSystem(tenantId, `source ${source.name}`);
    const [id] = await putMessages(engine, scope, { name: settings.queue, manager }, [put]);
    return { id: publicId(id as string) };
  } catch (error) {
    if (error instanceof Refusal && error.code === "idempotency_conflict") return { id: null };
    throw error;
  }
}
