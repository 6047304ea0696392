import { OPERATION_IDS } from "./chosen-names.ts";
import { pascal, singular } from "./words.ts";

const METHOD_VERBS: Record<string, string> = { GET: "get", PUT: "put", PATCH: "update", DELETE: "delete" };

/**
 * A verb and what it acts on, read off the route, so that moving code about renames nothing in a generated client.
 * `GET /v1/queues/:name/changes` is `listQueueChanges`, and `POST /v1/queues/:name/purge` is `purgeQueue`.
 */
export function derivedOperationId(rest: string, summary: string): string {
  const [method = "", ...segments] = rest.replace("/v1", "").split(/ ?\//);
  const words = segments.flatMap((segment, index) => {
    if (segment.startsWith(":")) return [];
    return pascal(segments[index + 1]?.startsWith(":") ? singular(segment) : segment);
  });
  if (method !== "POST")
    return (method === "GET" && summary.startsWith("List") ? "list" : METHOD_VERBS[method]) + words.join("");
  const last = words.pop() ?? "";
  if (singular(last) !== last) return `create${words.join("")}${singular(last)}`;
  return last.charAt(0).toLowerCase() + last.slice(1) + words.join("");
}

export function operationIdOf(rest: string, summary: string): string {
  return OPERATION_IDS[rest] ?? derivedOperationId(rest, summary);
}
