import { expect, test } from "vitest";
import { decodeName, paths } from "./paths.ts";

test.each(["orders", "SYSTEM.DEAD.LETTER", "a/b", "100%", "a%2Fb", ".", "..", "../x"])(
  "the name %s survives a browser's reading of its URL",
  (name) => {
    const [, list, param, ...rest] = new URL(paths.queue(name), "http://localhost").pathname.split("/");
    expect([list, decodeName(param), rest]).toEqual(["queues", name, []]);
  },
);

test("only a manager other than main is named in the URL", () => {
  expect(paths.queue("orders", { manager: "main", tab: undefined })).toBe("/queues/orders");
  expect(paths.queue("orders", { manager: "EDGE/1", tab: "settings" })).toBe(
    "/queues/orders?manager=EDGE%2F1&tab=settings",
  );
});
