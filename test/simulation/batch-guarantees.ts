import type { Call, Numbered, Seen } from "./stage.ts";
import type { Batching } from "./story.ts";

/** What docs/batches.md promises beyond the guarantees of every webhook. Gives the first breach of each. */
export function brokenBatchGuarantees({ calls, sent }: Seen<Numbered>, { max }: Batching): string[] {
  const by = (key: (call: Call) => unknown): Call[][] => [...Map.groupBy(calls, key).values()];
  const varies = (some: Call[], key: (call: Call) => unknown): boolean => new Set(some.map(key)).size > 1;
  const action = ({ caller, number }: Call): string => `${caller} ${number}`;
  const batches = by(({ began }) => began);
  const members = (call: Call): string => `${calls.filter(({ began }) => began === call.began).map(({ id }) => id)}`;
  const breaches = {
    "a batch has at most max items": batches.find(({ length }) => length > max),
    "a batch has no message twice, and one of each group": batches.find(
      (batch) => new Set(batch.map(({ number }) => sent[number]?.group ?? number)).size < batch.length,
    ),
    "an item keeps its id": by(action).find((tries) => varies(tries, ({ id }) => id)),
    "no two items have one id": by(({ id }) => id).find((tries) => varies(tries, action)),
    "a webhook-id stands for one set of items": by(({ webhookId }) => webhookId).find((same) => varies(same, members)),
  };
  return Object.entries(breaches).flatMap(([name, breach]) => (breach ? `${name}: ${JSON.stringify(breach)}` : []));
}
