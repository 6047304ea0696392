import type { SendOptions } from "../../client/index.ts";

/** The options of a put, by the columns that hold them. */
const OPTIONS = {
  content_type: "contentType",
  label: "label",
  group_key: "group",
  headers: "headers",
  priority: "priority",
  delay_seconds: "delaySeconds",
  "(to_json(deliver_at at time zone 'UTC') #>> '{}') || 'Z'": "deliverAt",
  ttl_seconds: "ttlSeconds",
  customer: "customer",
  correlation_id: "correlationId",
  reply_to: "replyTo",
  acknowledge: "acknowledge",
  "app_specific::float8": "appSpecific",
  trace: "trace",
  idempotency_key: "idempotencyKey",
} satisfies Record<string, keyof SendOptions>;

const FIELDS = Object.entries({ ...OPTIONS, body: "body", "encode(body_bytes, 'base64')": "bodyBase64" });

/** SQL for a row's size. The lengths of large values are known without reading them. */
export const ROW_BYTES = `coalesce(octet_length(body), octet_length(body_bytes))::float8 + octet_length(concat(
  content_type, label, group_key, headers, customer, correlation_id, reply_to, acknowledge, idempotency_key))`;

/** SQL for the columns that `messageOf` reads. They are null unless `condition` holds. */
export function messageColumns(condition: string): string {
  return FIELDS.map(([column, field]) => `case when ${condition} then ${column} end as "${field}"`).join(", ");
}

function isJson(body: unknown): boolean {
  try {
    return typeof body === "string" && /^\s*[[{]/.test(body) && Boolean(JSON.parse(body));
  } catch {
    return false;
  }
}

/** A row as one message of a batch put. Whether it is valid is for the server to say. */
export function messageOf(row: Record<string, unknown>): object {
  const message: Record<string, unknown> = {};
  for (const [, field] of FIELDS) if (row[field] !== null) message[field] = row[field];
  if (row.contentType === null && isJson(row.body)) message.contentType = "application/json";
  return message;
}
