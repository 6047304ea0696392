import type { FastifyInstance, FastifyReply, FastifyRequest } from "fastify";
import type { Definition } from "../../catalog/kinds.ts";
import { MAX_BODY_BYTES } from "../../engine/messages/message.ts";
import { Refusal } from "../../platform/errors.ts";
import type { Services } from "../api/services.ts";
import { codedBytesOf } from "../http/decode-body.ts";
import { bytesOf } from "../http/read-body.ts";
import { acceptRequest, type SourceRequest } from "./accept-request.ts";
import { attemptedEvent } from "./attempted-event.ts";
import { SOURCE_ROUTE, type SourceId, sourceOfKey } from "./source-url.ts";

function noSource(): Refusal {
  return new Refusal("not_found", "No source has this URL.");
}

function queryOf(url: string): string {
  return /\?(.*)/.exec(url)?.[1] ?? "";
}

function sentIn(request: FastifyRequest): SourceRequest {
  const { headers, url } = request;
  return { headers, query: queryOf(url), body: bytesOf(request), coded: codedBytesOf(request) };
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
  const sourceAt = async ({ tenantId, id }: SourceId): Promise<Definition<"source">> => {
    const source = (await services.catalogs.fresh(tenantId)).byId("source", id);
    if (!source || source.deleted) throw noSource();
    return source;
  };
  const called = new WeakMap<FastifyRequest, SourceId>();
  http.route<{ Params: { key: string } }>({
    method: "POST",
    url: SOURCE_ROUTE,
    bodyLimit: MAX_BODY_BYTES,
    config: {
      // Apart from the tenant's own share, since the signature is checked only once the body is in.
      shareOf: async (request) => `sources of ${called.get(request)?.tenantId}`,
      attemptOf(request, error) {
        const source = called.get(request);
        return source && attemptedEvent(services, source, sentIn(request), error);
      },
    },
    // Before the body is read, so that a stranger cannot make us hold one.
    onRequest: async (request) => void called.set(request, named(request.params.key)),
    async handler(request, reply) {
      const source = await sourceAt(called.get(request) as SourceId);
      const answer = await acceptRequest(services, source, sentIn(request));
      return typeof answer === "string" ? sendText(reply, answer) : answer;
    },
  });
  // Providers check a URL with GET or HEAD before they send to it, often before they have given out a secret.
  http.get<{ Params: { key: string } }>(SOURCE_ROUTE, async ({ url, params }, reply) => {
    const { settings } = await sourceAt(named(params.key));
    const query = new URLSearchParams(queryOf(url));
    // Meta's and Dropbox's names for it.
    const challenge = settings.provider === "hmac" ? (query.get("hub.challenge") ?? query.get("challenge")) : null;
    return sendText(reply, challenge ?? "This URL takes signed webhooks, sent with POST.");
  });
}
