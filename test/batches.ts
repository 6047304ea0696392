import type { Answer, Received } from "./receiver.ts";
import type { Inputs, TenantClient, WebhookTrigger } from "./tenant-client.ts";

type Webhook = Extract<Inputs["rules"]["put"]["action"], { type: "webhook" }>;

export interface BatchItem {
  id: string;
  messageId: string;
  body: unknown;
}

export function itemsOf({ text }: Received): BatchItem[] {
  return JSON.parse(text).data;
}

/** The bodies of each call's items. */
export function batchesAt({ receiver }: TenantClient): unknown[][] {
  return receiver.requests.map((request) => itemsOf(request).map(({ body }) => body));
}

/** A successful answer that names these items as failed. */
export function naming(items: { id: string }[], error?: string): Exclude<Answer, number | string> {
  const batchItemFailures = items.map(({ id }) => ({ itemIdentifier: id, error }));
  return { status: 200, body: JSON.stringify({ batchItemFailures }) };
}

/** A webhook trigger whose rule sends batches. Gives the endpoint's secret. */
export async function batchTrigger(
  tenant: TenantClient,
  trigger: WebhookTrigger,
  batch: Webhook["batch"],
  more: Partial<Webhook> = {},
): Promise<string | undefined> {
  const name = trigger.name ?? trigger.queue;
  const { secret } = await tenant.webhookTrigger(trigger);
  await tenant.api.rules.put.mutate({ name, action: { type: "webhook", endpoint: name, batch, ...more } });
  return secret;
}
