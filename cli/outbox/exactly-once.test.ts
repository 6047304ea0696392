import { expect, test } from "vitest";
import { SignalboxError } from "../../client/index.ts";
import type { Server } from "../../server/main.ts";
import { type Meddle, TestRelay } from "../../test/outbox.ts";
import { OutboxStage } from "../../test/outbox-stage.ts";
import { createEmptyDatabase, execute } from "../../test/test-database.ts";
import { CREATE_TABLE } from "./table.sql.ts";

const stage = new OutboxStage();

/** A relay that freezes at its first put, before or after the server has it. Its stamps are made to look old. */
async function frozenRelay(when: "before" | "after"): Promise<{ relay: TestRelay; wake(): void }> {
  const [frozen, woken] = [Promise.withResolvers<void>(), Promise.withResolvers<void>()];
  const relay = stage.startRelay(async (send) => {
    const answer = when === "after" ? await send() : undefined;
    frozen.resolve();
    await woken.promise;
    return answer ?? send();
  });
  await frozen.promise;
  await stage.application.query(`
    create or replace function age() returns trigger language plpgsql as
      $$ begin new.batch_renewed_at = '2000-01-01'; return new; end $$;
    create trigger age before update on signalbox_outbox for each row when (new.batch = old.batch) execute function age();
    update signalbox_outbox set batch_renewed_at = null where batch is not null`);
  return { relay, wake: woken.resolve };
}

test("two relays put a backlog once and in order, though every third answer is lost", async () => {
  await stage.application.query("insert into signalbox_outbox (queue, body) select $1, generate_series(1, 4500)", [
    stage.queue,
  ]);
  let puts = 0;
  const lose: Meddle = async (send) => {
    const answer = await send();
    if (puts++ % 3 === 0) throw new SignalboxError({ code: "unreachable", status: 0, detail: "Lost." });
    return answer;
  };
  await using one = stage.startRelay(lose);
  await using other = stage.startRelay(lose);

  expect(await stage.bodies(4500)).toEqual(Array.from({ length: 4500 }, (_, index) => `${index + 1}`));
  await stage.expectNothingLeft(one, other);
});

test.each(["before", "after"] as const)(
  "a relay that freezes %s its put is taken over, and adds nothing when it wakes",
  async (when) => {
    await stage.insert({ body: "1" }, { body: "2" });
    const { relay, wake } = await frozenRelay(when);
    await stage.insert({ body: "3" });
    await using successor = stage.startRelay();
    expect(await stage.bodies(3)).toEqual(["1", "2", "3"]);

    wake();

    await stage.expectNothingLeft(relay, successor);
    expect([...relay.lines, ...successor.lines].join()).not.toContain("restored");
  },
);

test("a batch in doubt is known a month later, after its queue was deleted and made again", async () => {
  await stage.insert({ body: "old" });
  const { relay, wake } = await frozenRelay("after");
  expect(await stage.bodies(1)).toEqual(["old"]);
  await stage.world.api.queues.delete.mutate({ name: stage.queue });
  await stage.world.advance(30 * 86_400);
  await stage.world.queue(stage.queue);
  await stage.insert({ body: "new" });
  await using successor = stage.startRelay();

  expect(await stage.bodies(1)).toEqual(["new"]);
  wake();
  await stage.expectNothingLeft(relay, successor);
});

test("a restored row is sent again with a warning, and rows that reuse old ids are not taken for repeats", async () => {
  await stage.insert({ body: "in the backup" });
  const { relay, wake } = await frozenRelay("before");
  await stage.application.query("create temporary table backup as select * from signalbox_outbox");
  wake();
  await relay.stop();
  await using next = stage.startRelay();
  await stage.insert({ body: "after the backup" });
  expect(await stage.bodies(2)).toEqual(["in the backup", "after the backup"]);

  await stage.application.query(`
    truncate signalbox_outbox restart identity; select nextval('signalbox_outbox_id_seq');
    insert into signalbox_outbox overriding system value select * from backup`);
  expect(await stage.bodies(1)).toEqual(["in the backup"]);
  await stage.insert({ body: "after the restore" });

  expect(await stage.bodies(1)).toEqual(["after the restore"]);
  await next.said("may have been put before");
  await stage.expectNothingLeft(next);
});

test("a relay that wakes to a new table deletes none of its rows, and outlasts its connections and the server", async () => {
  await stage.insert({ body: "old table" });
  const { relay, wake } = await frozenRelay("after");
  await stage.application.query("drop table signalbox_outbox");
  await stage.application.query(CREATE_TABLE);
  await stage.insert({ body: "new table" });
  wake();
  expect(await stage.bodies(2)).toEqual(["old table", "new table"]);

  const server = stage.world.servers[0] as Server;
  await server.stop();
  stage.world.servers[0] = { ...server, stop: async () => undefined };
  await stage.application.query(`
    select pg_terminate_backend(pid) from pg_stat_activity where datname = current_database() and pid <> pg_backend_pid()`);
  await stage.insert({ body: "during the outage" });
  await relay.said("Waiting for Signalbox");
  await stage.world.restart();

  expect(await stage.bodies(1)).toEqual(["during the outage"]);
  await stage.expectNothingLeft(relay);
});

test("another database with the same ids drops no row, and leaves this one's batch in doubt alone", async () => {
  await using copy = await createEmptyDatabase();
  await execute(
    copy.adminUrl,
    `${CREATE_TABLE} insert into signalbox_outbox (queue, body) values ('${stage.queue}', 'staging')`,
  );
  await stage.insert({ body: "live" });
  const { relay, wake } = await frozenRelay("after");
  await using _staging = new TestRelay(copy.adminUrl, stage.world);
  expect(await stage.bodies(2)).toEqual(["live", "staging"]);
  await stage.insert({ body: "next" });
  await using successor = stage.startRelay();

  expect(await stage.bodies(1)).toEqual(["next"]);
  wake();
  await stage.expectNothingLeft(relay, successor);
});
