import type { AnyRouter } from "@trpc/server";
import type { FastifyInstance } from "fastify";
import type { Services } from "../api/services.ts";

export function startOpenApi(_services: Services, _http: FastifyInstance, _router: AnyRouter): void {}
