import type pg from "pg";
import type { Server } from "../server/main.ts";

type Callback = (error: Error | undefined, ...results: unknown[]) => void;

const lostConnection = () => new Error("Connection terminated unexpectedly");
const tapped = new WeakSet<pg.PoolClient>();
const answersToLose = new WeakMap<pg.Pool, { left: number }>();

/** The server's next commit happens, and its connection then fails before the answer is read. */
export function loseNextCommitAnswer({ services: { enginePool } }: Server): void {
  const known = answersToLose.get(enginePool);
  const answers = known ?? { left: 0 };
  answers.left++;
  if (known) return;
  answersToLose.set(enginePool, answers);
  enginePool.on("acquire", (client) => {
    if (tapped.has(client)) return;
    tapped.add(client);
    const query = client.query.bind(client) as (statement: unknown, ...rest: unknown[]) => unknown;
    const losing = (statement: { name?: string }, ...rest: unknown[]) => {
      if (answers.left === 0 || !statement.name?.startsWith("write-")) return query(statement, ...rest);
      answers.left--;
      return query(statement, () => (rest[0] as Callback)(lostConnection()));
    };
    Object.assign(client, { query: losing });
  });
}

export function loseNoMoreAnswers({ services }: Server): void {
  Object.assign(answersToLose.get(services.enginePool) ?? {}, { left: 0 });
}

/** Ends a server as a kill would: from now on it reaches no database, and so commits nothing and holds no lock. */
export async function kill(server: Server): Promise<{ gone: Promise<void> }> {
  const { pool, enginePool, notices, log } = server.services;
  log.level = "silent";
  for (const own of [pool, enginePool]) {
    const connect = (callback?: Callback) => (callback ? callback(lostConnection()) : Promise.reject(lostConnection()));
    Object.assign(own, { connect });
    own.dropConnections();
  }
  const gone = server.stop().catch(() => undefined);
  await notices.stop();
  return { gone };
}
