import type { TenantClient } from "./tenant-client.ts";

const ALL_KINDS = ["arrival", "delivery", "expiry", "failure"] as const;

/** The options of a put that asks for every acknowledgement. */
export function askingFor(replyTo = "acks") {
  return { replyTo, acknowledge: [...ALL_KINDS] };
}

/** Empties a queue of acknowledgements, and gives each message's in their order, such as "arrival, failure purged". */
export async function heard(tenant: TenantClient, ids: string[], queue = "acks", manager?: string): Promise<string[]> {
  const told = new Map<string | null, string[]>(ids.map((id) => [id, []]));
  for (const { correlationId, body = "" } of await tenant.drain(queue, manager)) {
    const { acknowledgement, reason } = JSON.parse(body);
    told.set(correlationId, [...(told.get(correlationId) ?? []), [acknowledgement, reason].join(" ").trim()]);
  }
  return [...told.values()].map((kinds) => kinds.join(", "));
}

/** What a message's timeline says was and was not acknowledged. */
export async function toldOf(tenant: TenantClient, id: string | undefined): Promise<string[]> {
  const { events } = await tenant.api.tracing.timeline.query({ id: id ?? "" });
  return events.filter(({ type }) => type === "reported" || type === "notAcknowledged").map(({ summary }) => summary);
}
