import pg from "pg";
import type { Bench } from "../bench.ts";
import { User } from "../features/user.ts";
import { buildRequest, openConnection } from "../load/generator.ts";
import { measureRate } from "../measures/rates.ts";
import type { Reading } from "../report/figures.ts";
import { judgeRatios } from "../report/targets.ts";
import type { Result } from "./scenario.ts";

/** While a snapshot is open, as during a backup or a long report, PostgreSQL can clear away no dead row. */
export async function openSnapshot(bench: Bench): Promise<Result> {
  const user = new User(await bench.freshTenant("signalbox"));
  const { processes, databaseUrl } = user.tenant.installation;
  const target = await user.tenant.addQueue("inbox");
  using connection = await openConnection(target, buildRequest(target, {}));
  const loop = (seconds: number): Promise<Reading> =>
    measureRate(processes, async () => {
      let count = 0;
      for (const end = performance.now() + seconds * 1000; performance.now() < end; count++) {
        await connection.put();
        await user.take("inbox", 1, "ack");
      }
      return count;
    });
  const before = await bench.inTurns({ share: 0.4 }, { before: loop });

  const holder = bench.resources.adopt(new pg.Client(databaseUrl), (client) => client.end());
  await holder.connect();
  await holder.query("begin isolation level repeatable read; select count(*) from pg_class");
  const seconds = Math.ceil(bench.settings.seconds * 18);
  await loop(seconds);
  const name = `after ${seconds} s`;
  const figures = { ...before, ...(await bench.inTurns({ share: 0.4, warmUp: false }, { [name]: loop })) };
  await holder.query("commit");

  const verdicts = judgeRatios(figures, name, "rate", { before: { atLeast: 0.7 } });
  return { title: "Put, receive and ack, one at a time, while a snapshot is held open", figures, verdicts };
}
