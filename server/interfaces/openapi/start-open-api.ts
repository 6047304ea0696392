import type { AnyRouter } from "@trpc/server";
import type { FastifyInstance } from "fastify";
import type { Services } from "../api/services.ts";
import { buildDocument } from "./build-document.ts";
import { DOCUMENT_ROUTE } from "./other-routes.ts";

export function startOpenApi({ config }: Services, http: FastifyInstance, router: AnyRouter): void {
  if (config.role === "worker") return;
  let document: Buffer | undefined;
  http.get(DOCUMENT_ROUTE, (_request, reply) => {
    document ??= Buffer.from(JSON.stringify(buildDocument(router, config.publicUrl)));
    return reply.type("application/json; charset=utf-8").send(document);
  });
}
