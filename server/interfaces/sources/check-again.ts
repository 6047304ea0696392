import { z } from "zod";
import type { Definition } from "../../catalog/kinds.ts";
import { formatAddress } from "../../catalog/names.ts";
import { ManagerRef } from "../../catalog/refs.ts";
import type { Caller } from "../../engine/caller.ts";
import { newMessageId, publicId } from "../../engine/messages/message.ts";
import type { Put } from "../../engine/messages/put-messages.ts";
import { publicRefusalId, RefusalId, storedId } from "../../history/refusals/find-refusals.ts";
import { readRefusalTallies } from "../../history/refusals/read-tallies.ts";
import { TENANT_LIMITS } from "../../history/refusals/refused.ts";
import { countRecovered, type KeptWhole, markRecovered, wholeRequests } from "../../history/refusals/whole-requests.ts";
import { recordAudit } from "../../identity/tenants/audit.ts";
import { isoTime } from "../../platform/clock.ts";
import { Refusal } from "../../platform/errors.ts";
import type { Services } from "../api/services.ts";
import { eventPut, incoming, putEvent, type SourceRequest, signatureFault } from "./accept-request.ts";
import { isKnownEvent } from "./known-event.ts";
import { providers } from "./providers.ts";

const StillRefused = z
  .array(z.object({ cause: z.string(), count: z.int() }))
  .describe("Those whose signature is still not right, by cause. They stay as they are.");
const Repeats = z.int().describe("Their signature is right, but the event has been put already, or they hold none.");

export const Recoverable = z.object({
  refused: z.int().describe("All that were refused for their signature in the last 7 days. The others add up to it."),
  ids: z.array(z.string()).describe("Those whose signature is now right, and whose event is new."),
  repeats: Repeats,
  stillRefused: StillRefused,
  recovered: z.int().describe("An earlier check has dealt with them."),
  notKept: z.int().describe("Only counted, or too large to keep whole. Only the provider can send them again."),
});

export const RecoverInput = ManagerRef.extend({
  ids: z.array(RefusalId).max(TENANT_LIMITS.requests).optional().describe("Only these. By default, all that are kept."),
});

export const Recovered = z.object({
  messageIds: z.array(z.string()).describe("The messages that were put."),
  repeats: Repeats,
  stillRefused: StillRefused,
  stoppedBy: z.string().nullable().describe("Why a put failed. That request and the later ones can be checked again."),
});

type Verdict = { kind: "refused"; cause: string } | { kind: "repeat" } | { kind: "new"; put: Put };

/** Judges a request by the source's present settings, at the time that it came, so that a replay gains nothing. */
async function judge(
  { services, catalog }: Caller<Services>,
  source: Definition<"source">,
  { at, sealed, body, coded }: KeptWhole,
): Promise<Verdict> {
  const sent = { ...services.vault.open<SourceRequest>(sealed), body, coded: coded ?? undefined };
  const request = incoming(sent);
  const cause = signatureFault(services.vault, source, request, sent, at);
  if (cause) return { kind: "refused", cause };
  if (providers[source.settings.provider].challenge?.(request) !== undefined) return { kind: "repeat" };
  const put = eventPut(source, request, sent);
  return (await isKnownEvent(services, catalog, source, put)) ? { kind: "repeat" } : { kind: "new", put };
}

function byCause(causes: string[]): z.infer<typeof StillRefused> {
  return [...Map.groupBy(causes, (cause) => cause)].map(([cause, { length }]) => ({ cause, count: length }));
}

/** What `recoverRefused` would do now. It changes nothing. */
export async function findRecoverable(caller: Caller<Services>, ref: ManagerRef): Promise<z.infer<typeof Recoverable>> {
  const { services, catalog } = caller;
  const source = catalog.get("source", ref);
  const { byObject } = await readRefusalTallies(services, source.tenantId, [source.id]);
  const counted = byObject.get(source.id)?.byCode.find(({ code }) => code === "invalid_signature")?.count ?? 0;
  const idsByEvent = new Map<string, string>();
  const causes: string[] = [];
  let repeats = 0;
  for await (const kept of wholeRequests(services, source)) {
    const verdict = await judge(caller, source, kept);
    const event = verdict.kind === "new" ? (verdict.put.idempotencyKey ?? kept.id) : undefined;
    if (verdict.kind === "refused") causes.push(verdict.cause);
    else if (event === undefined || idsByEvent.has(event)) repeats++;
    else idsByEvent.set(event, publicRefusalId(kept.id));
  }
  const recovered = await countRecovered(services, source);
  const known = idsByEvent.size + repeats + causes.length + recovered;
  const refused = Math.max(counted, known);
  const ids = [...idsByEvent.values()];
  return { refused, ids, repeats, stillRefused: byCause(causes), recovered, notKept: refused - known };
}

/** Gives the new message's stored id, or null if someone else has just put the event. */
async function putOnce(
  { services, scope }: Caller<Services>,
  source: Definition<"source">,
  kept: KeptWhole,
  put: Put,
): Promise<string | null> {
  const by = `source ${source.name}, which refused its signature at ${isoTime(kept.at)}; ${scope.actor.name} had it checked again`;
  // An event with no id of its own needs a key too, against two checks at once.
  const keyed = { ...put, idempotencyKey: put.idempotencyKey ?? `refused ${kept.id}` };
  const earliestNewId = newMessageId(services.clock.now());
  const id = await putEvent(services, source, keyed, by);
  await markRecovered(services, source.tenantId, kept.id, id);
  return id !== null && id > earliestNewId ? id : null;
}

/** Checks a source's refused requests again, and puts each event that now verifies, once, in the order that they came. */
export async function recoverRefused(
  caller: Caller<Services>,
  { ids, ...ref }: z.infer<typeof RecoverInput>,
): Promise<z.infer<typeof Recovered>> {
  const { services, scope, catalog } = caller;
  const source = catalog.get("source", ref);
  const messageIds: string[] = [];
  const causes: string[] = [];
  let repeats = 0;
  let stoppedBy: string | null = null;
  await services.refusals.save(source.tenantId);
  try {
    for await (const kept of wholeRequests(services, source, ids?.map(storedId))) {
      const verdict = await judge(caller, source, kept);
      if (verdict.kind === "repeat") await markRecovered(services, source.tenantId, kept.id, null);
      const id = verdict.kind === "new" ? await putOnce(caller, source, kept, verdict.put) : null;
      if (verdict.kind === "refused") causes.push(verdict.cause);
      else if (id) messageIds.push(publicId(id));
      else repeats++;
    }
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    stoppedBy = error.message;
  }
  if (messageIds.length > 0) {
    services.refusals.accepted(source.tenantId, source.id);
    const record = { action: "source.recovered", subject: formatAddress(source), after: { count: messageIds.length } };
    await recordAudit(services.prisma, scope, services.clock.now(), record);
  }
  return { messageIds, repeats, stillRefused: byCause(causes), stoppedBy };
}
