import { expect, test } from "vitest";
import { createWorld } from "../../../test/world.ts";

test("a process that can get no connection is alive and not ready, and is ready again when it can", async () => {
  await using world = await createWorld();
  const { enginePool } = world.services;
  const taken = await Promise.all(Array.from({ length: enginePool.options.max }, () => enginePool.connect()));

  const [alive, ready] = [await world.rest("GET", "/healthz"), await world.rest("GET", "/readyz")];
  for (const client of taken) client.release();

  expect(alive.status).toBe(200);
  expect(ready).toMatchObject({ status: 503, body: { checks: { database: false } } });
  expect((await world.rest("GET", "/readyz")).status).toBe(200);
});

test.for([
  ["alter table message rename to gone", "alter table gone rename to message"],
  [
    "insert into secret_check values (1, ''); alter table secret_check add constraint no_room check (false) not valid",
    "alter table secret_check drop constraint no_room",
  ],
])("a process is not ready while the database answers and statements fail (%#)", async ([harm = "", mend = ""]) => {
  await using world = await createWorld({ env: { SIGNALBOX_LOG_LEVEL: "silent" } });

  await world.services.pool.query(harm);
  const harmed = await world.rest("GET", "/readyz");
  await world.services.pool.query(mend);

  expect(harmed).toMatchObject({ status: 503, body: { checks: { database: false } } });
  expect((await world.rest("GET", "/readyz")).status).toBe(200);
});
