import type { IncomingHttpHeaders } from "node:http";
import { z } from "zod";
import { faultOfClaim } from "../../../common/check-signature.ts";
import type { Definition } from "../../catalog/kinds.ts";
import type { Engine } from "../../engine/engine.ts";
import { publicId } from "../../engine/messages/message.ts";
import { type Put, putMessages } from "../../engine/messages/put-messages.ts";
import { PutOptions } from "../../engine/messages/put-options.ts";
import { Body } from "../../expressions/body.ts";
import { isJsonObject, type Result } from "../../expressions/values.ts";
import type { RefusalHost } from "../../history/refusals/recorder.ts";
import { Scope } from "../../identity/tenants/scope.ts";
import { Refusal } from "../../platform/errors.ts";
import { headerText } from "../../platform/header-text.ts";
import { mediaTypeOf } from "../../platform/media-type.ts";
import { digestOf, type Vault } from "../../platform/secrets.ts";
import { sourceSecret } from "./define-source.ts";
import { keptHeaders } from "./kept-headers.ts";
import { type Incoming, providers } from "./providers.ts";

export const Accepted = z.object({
  id: z.string().nullable().describe("The event's message. Null for a repeat whose bytes differ from the first."),
});

export interface SourceRequest {
  headers: IncomingHttpHeaders;
  /** Without the question mark. */
  query: string;
  body: Buffer;
  /** The body as it was sent, if that was compressed. */
  coded?: Buffer;
}

export function incoming({ headers, body }: SourceRequest): Incoming {
  const contentType = headers["content-type"] ?? "";
  const content = new Body(body, contentType);
  return {
    header(name) {
      const value = headers[name.toLowerCase()];
      return value && headerText(value);
    },
    field(...path) {
      const { json } = content;
      if (!isJsonObject(json)) return content.formField(path.join("."));
      const value = path.reduce<Result | undefined>((it, name) => (isJsonObject(it) ? it[name] : undefined), json);
      return ["string", "number", "bigint"].includes(typeof value) ? `${value}` : undefined;
    },
    size: body.length,
    isForm: mediaTypeOf(contentType).essence === "application/x-www-form-urlencoded",
  };
}

/** Says why the request's signature was not right at the time `at`, if it was not. */
export function signatureFault(
  vault: Vault,
  source: Definition<"source">,
  request: Incoming,
  sent: SourceRequest,
  at: number,
): string | undefined {
  const { settings } = source;
  const provider = providers[settings.provider];
  const secret = sourceSecret(vault, source);
  if (!secret) return "The source has no secret yet. Give it the provider's.";
  const claim = provider.claim(secret, request, settings);
  if (!claim) return `The request needs ${provider.needs(settings)}.`;
  const faultOf = (bytes: Buffer): string | undefined => faultOfClaim(claim, bytes, at, settings.toleranceSeconds);
  // Some providers sign what they then compress, and others what they have compressed.
  const fault = faultOf(sent.body);
  return fault && sent.coded && !faultOf(sent.coded) ? undefined : fault;
}

/** The message that a verified request makes. */
export function eventPut({ id, settings }: Definition<"source">, request: Incoming, sent: SourceRequest): Put {
  const { headers, query, body } = sent;
  const event = providers[settings.provider].event(request, settings);
  const identity = event.identity ?? event.id;
  const { label, correlationId, contentType } = PutOptions.shape;
  return {
    body,
    headers: keptHeaders(headers, query, body),
    // A verified event is kept even if a property does not fit, since the provider could not mend it.
    contentType: contentType.safeParse(headers["content-type"]).data,
    label: label.safeParse(event.type).data,
    correlationId: correlationId.safeParse(event.id).data,
    idempotencyKey: identity ? `source ${id} ${digestOf(identity)}` : undefined,
  };
}

/** What the caller of a source is told of its queue. The engine's own words name the tenant's objects. */
const QUEUE_FAULTS: Partial<Record<Refusal["code"], string>> = {
  not_found: "The source's queue does not exist.",
  no_route: "There is no route to the source's queue.",
  put_inhibited: "Puts to the source's queue are inhibited.",
  queue_full: "The source's queue is full.",
};

/** Gives the message's stored id, or null for a repeat whose bytes differ. Its timeline says that `by` put it. */
export async function putEvent(
  engine: Engine,
  source: Definition<"source">,
  put: Put,
  by: string,
): Promise<string | null> {
  const { settings, manager, tenantId } = source;
  try {
    const [id] = await putMessages(engine, Scope.ofSystem(tenantId, by), { name: settings.queue, manager }, [put]);
    return id as string;
  } catch (error) {
    if (error instanceof Refusal && error.code === "idempotency_conflict") return null;
    throw error;
  }
}

function forCaller(error: unknown): never {
  if (!(error instanceof Refusal)) throw error;
  const told = new Refusal(error.code, QUEUE_FAULTS[error.code] ?? error.message, error.details);
  throw Object.assign(told, { cause: error });
}

/** Puts a provider's request on the source's queue, if it is signed and its event is new. Text is a plain answer. */
export async function acceptRequest(
  engine: Engine & RefusalHost,
  source: Definition<"source">,
  sent: SourceRequest,
): Promise<z.infer<typeof Accepted> | string> {
  const provider = providers[source.settings.provider];
  const request = incoming(sent);
  if (provider.isUnsignedCheck?.(request)) return "";
  const fault = signatureFault(engine.vault, source, request, sent, engine.clock.now());
  if (fault) throw new Refusal("invalid_signature", fault);
  const challenge = provider.challenge?.(request);
  const put = challenge === undefined ? eventPut(source, request, sent) : undefined;
  const id = put && (await putEvent(engine, source, put, `source ${source.name}`).catch(forCaller));
  engine.refusals.accepted(source.tenantId, source.id);
  return challenge ?? (provider.showsAnswer?.(request) ? "" : { id: id ? publicId(id) : null });
}
