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
