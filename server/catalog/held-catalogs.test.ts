import { setImmediate } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { expect, test } from "vitest";
import { Catalog } from "./catalog.ts";
import { HeldCatalogs } from "./held-catalogs.ts";

test("past the bound, only the latest catalogs and those still in use stay in memory", async () => {
  const held = new HeldCatalogs(160);
  const tenantIds = [1, 2, 3, 4, 5, 6, 7, 8];
  const inUse = new Catalog(1);
  for (const id of tenantIds) held.set(id, id === 1 ? inUse : new Catalog(id));

  // A weak reference holds until the turn that made it has ended.
  await setImmediate();
  setFlagsFromString("--expose-gc");
  runInNewContext("gc")();

  expect(tenantIds.filter((id) => held.has(id))).toEqual([1, 5, 6, 7, 8]);
  expect(held.get(1)).toBe(inUse);
});
