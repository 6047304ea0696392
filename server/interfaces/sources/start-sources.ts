import type { FastifyInstance } from "fastify";
import { MAX_BODY_BYTES } from "../../engine/messages/message.ts";
import { Refusal } from "../../platform/errors.ts";
import type { Services } from "../api/services.ts";
import { bytesOf } from "../http/read-body.ts";
import { acceptRequest } from "./accept-request.ts";
import { SOURCE_ROUTE, type SourceId, sourceOfKey } from "./source-url.ts";

function noSource(): Refusal {
  return new Refusal("not_found", "No source has this URL.");
}

export function startSources(services: Services, http: FastifyInstance): void {
  if (services.config.role === "worker") return;
  const named = (key: string): SourceId => {
    const found = sourceOfKey(services.config, key);
    if (!found) throw noSource();
    return found;
  };
  http.route<{ Params: { key: string } }>({
    method: "POST",
    url: SOURCE_ROUTE,
    bodyLimit: MAX_BODY_BYTES,
    // Apart from the tenant's own share, since the signature is checked only once the body is in.
    config: { shareOf: async ({ params }) => `sources of ${named((params as { key: string }).key).tenantId}` },
    // Before the body is read, so that a stranger cannot make us hold one.
    onRequest: async (request) => void named(request.params.key),
    async handler(request) {
      const { tenantId, id } = named(request.params.key);
      const source = (await services.catalogs.fresh(tenantId)).byId("source", id);
      if (!source || source.deleted) throw noSource();
      return acceptRequest(services, source, request.headers, bytesOf(request));
    },
  });
}
