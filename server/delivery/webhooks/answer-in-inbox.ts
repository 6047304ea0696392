import type { Definition } from "../../catalog/kinds.ts";
import { rowsOf, type Statement } from "../../platform/database.ts";
import type { OutboundResult } from "../../platform/outbound/exchange.ts";
import type { Platform } from "../../platform/platform.ts";
import { HIDDEN } from "../../platform/secrets.ts";
import { BATCH_PREFIX } from "../batches/batch-body.ts";

/** The name can never resolve, so whatever else is given such a URL reaches nothing. */
export const INBOX_HOST = "inbox.signalbox.invalid";
const KEPT_REQUESTS = 50;
const KEPT_BYTES = 64 * 1024;
const CREDENTIAL_HEADER = /authorization|cookie|password|secret|token|api-?key/;

/** Finds a call's message in its `webhook-id`, which no rule or endpoint can set. PostgreSQL reads the pattern too. */
export const MESSAGE_OF_CALL = /^msg_([0-9a-f]{32})/;

/** Finds a batch's messages in its body, where each item begins with its id. */
export const MESSAGES_OF_BATCH = /"msg_([0-9a-f]{32})_/g;

function messagesOf(webhookId: string, body: Buffer): string[] {
  const found = webhookId.startsWith(BATCH_PREFIX)
    ? [...body.toString("latin1").matchAll(MESSAGES_OF_BATCH)]
    : [MESSAGE_OF_CALL.exec(webhookId)];
  return found.flatMap((match) => match?.[1] ?? []);
}

/**
 * $11 holds the ids of the call's messages. The request is not kept if one of them has been erased. Locking the
 * messages makes an erasure either come first, or wait and then find this request.
 */
const recordRequest: Statement = {
  name: "record-inbox-request",
  text: `
    with counted as (
      insert into inbox as i (endpoint_id, tenant_id, created_version, calls) values ($1, $2, $3, 1)
      on conflict (endpoint_id) do update
        set calls = case when i.created_version = $3 then i.calls + 1 else 1 end, created_version = $3
      returning calls, case when calls <= $5::float8 or random() < $6::float8 then 503 else 200 end as status
    ), sent as (
      select properties->'erasedAt' is not null as erased from message where tenant_id = $2 and id = any($11::uuid[]) for share
    ), kept as (
      insert into inbox_request (tenant_id, endpoint_id, place, created_version, number, at, status, path, headers, size, body, method)
      select $2, $1, calls % ${KEPT_REQUESTS}, $3, calls, $4, status, $7, $8, $9, $10, $12
      from counted where (select bool_or(erased) from sent) is not true
      on conflict (tenant_id, endpoint_id, place) do update set created_version = $3, number = excluded.number,
        at = $4, status = excluded.status, path = $7, headers = $8, size = $9, body = $10, method = $12
    )
    select status from counted`,
};

function withoutCredentials({ settings }: Definition<"endpoint">, list: string[]): Record<string, string> {
  const { auth, headers } = settings;
  const own = [...Object.keys(headers), ...(auth.type === "header" ? [auth.name] : [])].map((it) => it.toLowerCase());
  return Object.fromEntries(
    list.flatMap((name, index) => {
      if (index % 2 === 1) return [];
      return [[name, own.includes(name) || CREDENTIAL_HEADER.test(name) ? HIDDEN : (list[index + 1] as string)]];
    }),
  );
}

/**
 * Records a call to the test inbox, and answers it as the URL's `failFirst` and `failShare` ask. No socket is opened.
 */
export async function answerInInbox(
  { pool, clock }: Pick<Platform, "pool" | "clock">,
  endpoint: Definition<"endpoint">,
  { url, method, headers, body }: { url: URL; method: string; headers: string[]; body: Buffer },
): Promise<OutboundResult> {
  const asked = (name: string): number => Number(url.searchParams.get(name)) || 0;
  const shown = withoutCredentials(endpoint, headers);
  const kept = body.subarray(0, KEPT_BYTES);
  const [recorded] = await rowsOf<{ status: number }>(pool, recordRequest, [
    ...[endpoint.id, endpoint.tenantId, endpoint.createdVersion, clock.now(), asked("failFirst"), asked("failShare")],
    ...[url.pathname, JSON.stringify(shown), body.length, kept, messagesOf(shown["webhook-id"] ?? "", kept)],
    method,
  ]).catch(() => []);
  if (!recorded) return { kind: "failed", cause: "reset", detail: "The test inbox could not record the call." };
  const { status } = recorded;
  const answer = status === 200 ? { received: true } : { error: "The test inbox was set to fail this call." };
  const answerHeaders = { "content-type": "application/json" };
  return {
    kind: "response",
    status,
    headers: answerHeaders,
    body: Buffer.from(JSON.stringify(answer)),
    truncated: false,
  };
}
