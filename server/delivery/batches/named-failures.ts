import { z } from "zod";
import { decodeByContentType } from "../../platform/media-type.ts";

/** The field by which an AWS Lambda function reports failed items, so that such handlers work here unchanged. */
const FIELD = "batchItemFailures";
const Answer = z.object({
  [FIELD]: z.array(z.object({ itemIdentifier: z.string(), error: z.string().optional().catch(undefined) })).nullish(),
});

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/**
 * The ids of the items that a successful answer names as failed, each with its reason if it gives one.
 * If it cannot be told which are meant, this gives a sentence that says why, and no item may count as delivered.
 */
export function namedFailures(
  response: { contentType: string; body: Buffer } | undefined,
  items: { id: string }[],
): Map<string, string | undefined> | string {
  const text = response ? decodeByContentType(response.body, response.contentType) : "";
  if (!text.includes(FIELD)) return new Map();
  const answer = Answer.safeParse(parsed(text));
  if (!answer.success)
    return `The answer mentions ${FIELD}, but is not JSON like {"${FIELD}":[{"itemIdentifier":"ID"}]}.`;
  const named = new Map(answer.data[FIELD]?.map(({ itemIdentifier, error }) => [itemIdentifier, error]));
  const known = items.filter(({ id }) => named.has(id)).length;
  return known === named.size
    ? named
    : `The answer's ${FIELD} has an itemIdentifier that is no item's id in this batch.`;
}
