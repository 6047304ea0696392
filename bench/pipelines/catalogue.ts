import type { Pipeline } from "./pipeline.ts";
import { startPeer } from "./start-peer.ts";
import { startPostgres } from "./start-postgres.ts";
import { startRabbitmq } from "./start-rabbitmq.ts";
import { startRedis } from "./start-redis.ts";
import { startSignalboxPipeline } from "./start-signalbox-pipeline.ts";

type Start = (resources: AsyncDisposableStack, profileFolder?: string) => Promise<Pipeline>;

export const pipelines = {
  signalbox: startSignalboxPipeline,
  relay: (resources) => startPeer(resources, "relay", ["fastify", "undici"]),
  rabbitmq: (resources) => startPeer(resources, "rabbitmq", ["amqplib"], startRabbitmq),
  bullmq: (resources) => startPeer(resources, "bullmq", ["bullmq", "ioredis"], startRedis),
  "pg-boss": (resources) => startPeer(resources, "pg-boss", ["pg-boss"], startPostgres),
  "pg-boss-grouped": (resources) => startPeer(resources, "pg-boss-grouped", ["pg-boss"], startPostgres),
  "graphile-worker": (resources) => startPeer(resources, "graphile-worker", ["graphile-worker"], startPostgres),
} satisfies Record<string, Start>;

export type PipelineName = keyof typeof pipelines;
