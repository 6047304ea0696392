import { expect, test } from "vitest";
import { ownUrl } from "./own-url.ts";

const origin = "https://signalbox.example";

test("after signing in, one goes on only to a page of this installation", () => {
  expect(ownUrl("/queues?search=a", origin)).toBe(`${origin}/queues?search=a`);
  const foreign = ["//other.example", "/\\other.example", "https://other.example", "javascript:0", "http://", ""];
  for (const next of foreign) expect(ownUrl(next, origin)).toBe(`${origin}/`);
  expect(new URL(ownUrl("/.//other.example", origin)).origin).toBe(origin);
});
