import { z } from "zod";
import { NextCursor } from "../../catalog/listing.ts";
import { MAIN_MANAGER, Name, parseAddress, text } from "../../catalog/names.ts";
import type { Caller } from "../../engine/caller.ts";
import { hexOf, publicId } from "../../engine/messages/message.ts";
import type { Scope } from "../../identity/tenants/scope.ts";
import { isoTime, Time } from "../../platform/clock.ts";
import { type ErrorCode, errorStatus } from "../../platform/errors.ts";
import { NEAR_NAMES, withoutNearNames } from "../../platform/near-names.ts";
import { Turn } from "../../platform/turn.ts";
import { Criteria, timeRange } from "../search/criteria.ts";
import { findIn, matcherOf } from "../search/match-text.ts";
import { mayHoldText, patternsOf } from "../search/text-pattern.ts";
import type { RefusalHost } from "./recorder.ts";
import { KEPT_MS, REFUSAL_KINDS } from "./refused.ts";

const ID_PREFIX = "ref_";
export const RefusalId = z
  .string()
  .regex(/^ref_[0-9a-f]{32}$/, "must be a refused request's id: ref_ and 32 hex digits");
export const Code = z.enum(Object.keys(errorStatus) as ErrorCode[]);

export const RefusalQuery = z.strictObject({
  id: RefusalId.optional(),
  text: text(256)
    .min(1)
    .optional()
    .describe(
      "In the start of the body, the label, correlation id, group, cause, queue, sender or address; any letter case.",
    ),
  queue: Name.optional().describe("Puts to this name, and requests to the sources that put to it."),
  source: Name.optional(),
  manager: Name.optional().describe("Of the queue or the source. With either, by default main."),
  token: text(200).min(1).optional().describe("A token's name or id."),
  code: Code.optional(),
  from: Criteria.shape.from.describe("From this time on."),
  to: Criteria.shape.to,
  cursor: z
    .string()
    .regex(/^[0-9a-f]{32}$/, "must be a nextCursor from an earlier answer")
    .nullish(),
  limit: z.int().min(1).max(200).default(50),
});
export type RefusalQuery = z.infer<typeof RefusalQuery>;

export const RefusalView = z.object({
  id: z.string(),
  at: Time,
  kind: z
    .enum(REFUSAL_KINDS)
    .describe(
      "A single put, a batch of puts, a request to a source, or an SQS request that is not known to be a send.",
    ),
  sender: z.object({ type: z.enum(["token", "user", "source"]), id: z.string(), name: z.string() }),
  address: z.string().nullable().describe("The IP address that it came from."),
  queue: z.string().nullable().describe("The name that it was for, which may not exist. Null if it could not be read."),
  manager: z.string().nullable(),
  sourceManager: z.string().nullable().describe("Of a request to a source that still exists."),
  status: z.int(),
  code: Code,
  cause: z.string(),
  label: z.string().nullable(),
  correlationId: z.string().nullable(),
  group: z.string().nullable(),
  size: z.int().nullable().describe("Of the whole body, in bytes, if that is known."),
  bodyStart: z.string().nullable().describe("Up to 4 KiB. Null if it is not text, never came, or needs `peek`."),
  canCheckAgain: z.boolean().describe("It was refused for its signature, and is kept whole."),
  recovered: z
    .object({ at: Time, messageId: z.string().nullable().describe("Null if it was a repeat, or no event.") })
    .nullable()
    .describe("Set once a second check has found its signature right."),
});
export type RefusalView = z.infer<typeof RefusalView>;

export const RefusalPage = z.object({ refusals: z.array(RefusalView), nextCursor: NextCursor });

interface Target {
  id: string;
  senderType: string;
  senderId: string;
  queue: string | null;
  manager: string | null;
  leadsTo: string | null;
  /** Null unless it may hold the text. */
  content: string | null;
  matchesRest: boolean;
}

const CONTENT = "concat_ws(chr(10), body_start, label, correlation_id, group_key)";
const AS_MESSAGE = `(
  select convert_to(coalesce(body_start, ''), 'UTF8') as body, label, correlation_id, group_key, '{}'::json as properties)`;
/** Without the names that it suggests, which the caller may not be allowed to learn. */
const CAUSE = `regexp_replace(cause, '${NEAR_NAMES.source}', '', 'g')`;
const REST = `concat_ws(chr(10), '${ID_PREFIX}' || ${hexOf("id")}, ${CAUSE}, queue, sender_name, address)`;

/** A tenant has few enough rows for all of them to be looked at, and judged by the caller's permissions afterwards. */
const FIND = `
  select * from (
    select ${hexOf("id")} as id, sender_type as "senderType", sender_id as "senderId", queue, manager, leads_to as "leadsTo",
      (select ${CONTENT} from ${AS_MESSAGE} m where $2::text is not null and ${mayHoldText(12)}) as content,
      $2::text is null or strpos(lower(${REST}), lower($2)) > 0 as "matchesRest"
    from refused_request where tenant_id = $1 and at >= $3 and at < $4 and ($5::uuid is null or id < $5)
      and ($6::text is null or queue || '@' || manager = $6 or leads_to = $6)
      and ($7::int is null or object_id = $7) and ($8::text is null or manager = $8) and ($9::text is null or code = $9)
      and ($10::text is null or sender_type = 'token' and $10 in (sender_id, sender_name)) and ($11::uuid is null or id = $11)
  ) r where content is not null or "matchesRest" order by id desc`;

const LOAD = `
  select ${hexOf("id")} as id, at, kind, json_build_object('type', sender_type, 'id', sender_id, 'name', sender_name) as sender,
    address, queue, manager, code, cause, label, correlation_id as "correlationId", group_key as "group", size,
    body_start as "bodyStart", sealed is not null as "canCheckAgain", recovered_at as "recoveredAt",
    ${hexOf("message_id")} as "messageId"
  from refused_request where tenant_id = $1 and id = any($2::uuid[]) order by id desc`;

interface Row extends Omit<RefusalView, "at" | "status" | "sourceManager" | "recovered"> {
  at: number;
  recoveredAt: number | null;
  messageId: string | null;
}

/** Whoever may peek at a queue sees all of its refusals. A token that may only send sees its own, with no content. */
function sightOf(scope: Scope, { senderType, senderId, queue, manager, leadsTo }: Target): "all" | "own" | "none" {
  if (scope.allows("peek")) return "all";
  if (senderType === "source" || queue === null || manager === null) return "none";
  const named = { name: queue, manager };
  if (scope.allows("peek", named) && (!leadsTo || scope.allows("peek", parseAddress(leadsTo, manager)))) return "all";
  return senderId === scope.actor.id && scope.allows("send", named) ? "own" : "none";
}

export function storedId(id: string): string {
  return id.slice(ID_PREFIX.length);
}

export function publicRefusalId(id: string): string {
  return ID_PREFIX + id;
}

/** A cause can suggest other names, which only those who may list them all are shown. */
export function causeFor(scope: Scope, cause: string): string {
  return scope.allows("peek") ? cause : withoutNearNames(cause);
}

function viewOf(
  { scope, catalog }: Caller<unknown>,
  { recoveredAt, messageId, ...row }: Row,
  withContent: boolean,
): RefusalView {
  const source = row.kind === "source" ? catalog.byId("source", Number(row.sender.id)) : undefined;
  return {
    ...row,
    ...(!withContent && { bodyStart: null, label: null, correlationId: null, group: null }),
    id: publicRefusalId(row.id),
    at: isoTime(row.at),
    sourceManager: source && !source.deleted ? source.manager : null,
    status: errorStatus[row.code],
    cause: causeFor(scope, row.cause),
    recovered: recoveredAt === null ? null : { at: isoTime(recoveredAt), messageId: messageId && publicId(messageId) },
  };
}

/** The refused requests that the caller may see, the newest first. */
export async function findRefusals(
  caller: Caller<RefusalHost>,
  query: RefusalQuery,
): Promise<z.infer<typeof RefusalPage>> {
  const { services, scope, catalog } = caller;
  const { pool, clock, refusals } = services;
  const { queue, source, manager = MAIN_MANAGER, limit } = query;
  if (source) scope.require("peek");
  const sourceId = source && catalog.get("source", { name: source, manager }).id;
  const { from, to } = timeRange(query);
  await refusals.save(scope.tenantId);
  const { rows: targets } = await pool.query<Target>(FIND, [
    scope.tenantId,
    query.text,
    Math.max(from, Math.floor(clock.now() - KEPT_MS)),
    to,
    query.cursor,
    queue && `${queue}@${manager}`,
    sourceId,
    queue || source ? undefined : query.manager,
    query.code,
    query.token,
    query.id && storedId(query.id),
    ...patternsOf(query.text ?? ""),
  ]);
  const matcher = matcherOf(query.text ?? "");
  const seen: { id: string; sight: ReturnType<typeof sightOf> }[] = [];
  const turn = new Turn();
  for (const target of targets) {
    const sight = sightOf(scope, target);
    const found = target.matchesRest ? sight !== "none" : sight === "all" && findIn(matcher, target.content);
    if (found && seen.push({ id: target.id, sight }) > limit) break;
    if (turn.isOver) await turn.next();
  }
  const page = new Map(seen.slice(0, limit).map(({ id, sight }) => [id, sight]));
  const { rows } = await pool.query<Row>(LOAD, [scope.tenantId, [...page.keys()]]);
  return {
    refusals: rows.map((row) => viewOf(caller, row, page.get(row.id) === "all")),
    nextCursor: seen.length > limit ? (seen[limit - 1]?.id ?? null) : null,
  };
}
