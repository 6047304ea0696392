import type { FastifyInstance, FastifyReply } from "fastify";
import type { Definition } from "../../catalog/kinds.ts";
import { MAX_BODY_BYTES } from "../../engine/messages/message.ts";
import { Refusal } from "../../platform/errors.ts";
import type { Services } from "../api/services.ts";
import { codedBytesOf } from "../http/decode-body.ts";
import { bytesOf } from "../http/read-body.ts";
import { acceptRequest } from "./accept-request.ts";
import { SOURCE_ROUTE, type SourceId, sourceOfKey } from "./source-url.ts";

function noSource(): Refusal {
  return new Refusal("not_found", "No source has this URL.");
}

function queryOf(url: string): string {
  return /\?(.*)/.exec(url)?.[1] ?? "";
}

/** A challenge is the caller's own text, which a browser must never take for a page or a script of ours. */
function sendText(reply: FastifyReply, text: string): FastifyReply {
  return reply.type("text/plain; charset=utf-8").header("x-content-type-options", "nosniff").send(text);
}

export function startSources(services: Services, http: FastifyInstance): void {
  if (services.config.role === "worker") return;
  const named = (key: string): SourceId => {
    const found = sourceOfKey(services.config, key);
    if (!found) throw noSource();
    return found;
  };
  const sourceAt = async (key: string): Promise<Definition<"source">> => {
    const { tenantId, id } = named(key);
    const source = (await services.catalogs.fresh(tenantId)).byId("source", id);
    if (!source || source.deleted) throw noSource();
    return source;
  };
  http.route<{ Params: { key: string } }>({
    method: "POST",
    url: SOURCE_ROUTE,
    bodyLimit: MAX_BODY_BYTES,
    // Apart from the tenant's own share, since the signature is checked only once the body is in.
    config: { shareOf: async ({ params }) => `sources of ${named((params as { key: string }).key).tenantId}` },
    // Before the body is read, so that a stranger cannot make us hold one.
    onRequest: async (request) => void named(request.params.key),
    async handler(request, reply) {
      const { headers, url, params } = request;
      const sent = { headers, query: queryOf(url), body: bytesOf(request), coded: codedBytesOf(request) };
      const answer = await acceptRequest(services, await sourceAt(params.key), sent);
      return typeof answer === "string" ? sendText(reply, answer) : answer;
    },
  });
  // Providers check a URL with GET or HEAD before they send to it, often before they have given out a secret.
  http.get<{ Params: { key: string } }>(SOURCE_ROUTE, async ({ url, params }, reply) => {
    const { settings } = await sourceAt(params.key);
    const query = new URLSearchParams(queryOf(url));
    // Meta's and Dropbox's names for it.
    const challenge = settings.provider === "hmac" ? (query.get("hub.challenge") ?? query.get("challenge")) : null;
    return sendText(reply, challenge ?? "This URL takes signed webhooks, sent with POST.");
  });
}
