import { expect, test, vi } from "vitest";
import type { Lookup } from "./kinds.ts";
import { describeMissing } from "./missing.ts";

test("near names are not sought for every put in a flood to a missing queue, and are again once it has passed", () => {
  using now = vi.spyOn(performance, "now").mockReturnValue(0);
  const queues = Array.from({ length: 10_000 }, (_, n) => ({
    name: n ? `a-longer-name-${n}` : "orders",
    manager: "main",
  }));
  const lookup = { find: () => ({}), all: () => queues } as unknown as Lookup;
  const suggests = (): boolean =>
    describeMissing(lookup, "queue", { name: "order", manager: "main" }).includes("orders");

  expect(Array.from({ length: 5000 }, suggests).filter(Boolean)).toHaveLength(60);

  now.mockReturnValue(1000);
  expect(suggests()).toBe(true);
});
