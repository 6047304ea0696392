import type { FastifyInstance } from "fastify";
import type { Services } from "./services.ts";

/** What a feature adds to a process beside its router: commit hooks, lanes, jobs, and routes that are not procedures. */
export type StartFeature = (services: Services, http: FastifyInstance) => void | Promise<void>;
