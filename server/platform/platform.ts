import { randomInt } from "node:crypto";
import { PrismaPg } from "@prisma/adapter-pg";
import { type Logger, pino } from "pino";
import { Activity } from "./activity.ts";
import type { Clock } from "./clock.ts";
import type { Config } from "./config.ts";
import { createPool, type Pool } from "./database.ts";
import { PrismaClient } from "./generated/client.ts";
import { Latencies } from "./latencies.ts";
import { Notices } from "./notices.ts";
import { schemaOf } from "./postgres/schema.ts";
import { Vault } from "./secrets.ts";
import { Threads } from "./threads.ts";

/** What one process has, below any feature. */
export interface Platform {
  config: Config;
  clock: Clock;
  log: Logger;
  processId: number;
  prisma: PrismaClient;
  /** For ordinary SQL, which the planner may plan as it likes. */
  pool: Pool;
  /** For the commit and its reads only: index plans are pinned. */
  enginePool: Pool;
  notices: Notices;
  vault: Vault;
  threads: Threads;
  latencies: Latencies;
  activity: Activity;
  /** Aborted when the process begins to shut down. */
  stopping: AbortSignal;
}

/** A database error's other fields can quote a row, and so a body or a secret. */
function describeError(error: unknown): object {
  const { message = String(error), code, stack } = Object(error) as Partial<NodeJS.ErrnoException>;
  return { message, code, stack };
}

/** Prisma names the schema in every statement, and only the database can say which the URL means. */
function prismaAdapter(pool: Pool): Pick<PrismaPg, "provider" | "adapterName" | "connect"> {
  const { provider, adapterName } = new PrismaPg(pool);
  return { provider, adapterName, connect: async () => new PrismaPg(pool, { schema: await schemaOf(pool) }).connect() };
}

export function createPlatform(config: Config, clock: Clock, stopping: AbortSignal): Platform {
  const log = pino({ level: config.logLevel, base: null, serializers: { err: describeError } }, process.stderr);
  const pool = createPool(config.databaseUrl, log, "general");
  const enginePool = createPool(config.databaseUrl, log, "engine");
  const host = { config, log, pool, enginePool, activity: new Activity(), processId: randomInt(1, 2 ** 31) };
  return {
    ...host,
    clock,
    stopping,
    // The defaults, 2 s for a connection and 5 s in all, refuse work that a busy pool would still get done.
    prisma: new PrismaClient({
      adapter: prismaAdapter(pool),
      transactionOptions: { maxWait: 10_000, timeout: 30_000 },
    }),
    notices: new Notices(host),
    vault: new Vault(config.keyring.all),
    threads: new Threads(),
    latencies: new Latencies(),
  };
}

export async function closePlatform({ notices, prisma, pool, enginePool, threads }: Platform): Promise<void> {
  await notices.stop();
  await prisma.$disconnect();
  await Promise.all([pool.end(), enginePool.end(), threads.close()]);
}
