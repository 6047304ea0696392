import type { FastifyRequest } from "fastify";
import type { Destination } from "./canonical-request.ts";

/**
 * Where a client may have sent a request, the likeliest first. A proxy can change the Host header and take away the
 * public URL's path. The destination that the signature fits is the one that queue URLs must name.
 */
export function* destinationsOf(request: FastifyRequest, path: string, publicUrl: URL): Generator<Destination> {
  const prefix = publicUrl.pathname.replace(/\/$/, "");
  // Fastify's `host` is X-Forwarded-Host, if the proxy is trusted.
  for (const host of new Set([request.host, request.headers.host ?? "", publicUrl.host])) {
    const isPublic = host.replace(/:(80|443)$/, "") === publicUrl.host || host === publicUrl.host;
    const origin = isPublic ? publicUrl.origin : `${request.protocol}://${host}`;
    if (prefix) yield { host, path: prefix + path, origin: origin + prefix };
    // Some clients add a slash to an endpoint's path, and others do not.
    if (prefix && path === "/") yield { host, path: prefix, origin: origin + prefix };
    yield { host, path, origin };
  }
}
