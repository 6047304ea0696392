import { expect, test } from "vitest";
import { describeProgress, isDeep, type SearchPage } from "./search-progress.ts";

function page(found: number, examined: number, searchedTo?: string): SearchPage {
  return { messages: new Array(found), examined, searchedTo, nextCursor: searchedTo ? "more" : null };
}

const NOON = "2026-01-15T12:00:00.000Z";

test("a plain list and a search of few messages stay live, and a deep or costly search does not", () => {
  expect(isDeep([page(50, 50, NOON), page(7, 7)])).toBe(false);
  expect(isDeep([page(1, 900)])).toBe(false);
  expect(isDeep([page(1, 9000)])).toBe(true);
  expect(isDeep([page(0, 4, NOON)])).toBe(true);
});

test("progress says how far the search came, and claims the end only there", () => {
  const pages = [page(0, 10_000, "2026-01-16T00:00:00.000Z"), page(1, 10_000, NOON)];

  expect(describeProgress("searching", pages)).toBe(`Searching… Looked at 20,000 messages, back to ${NOON}.`);
  expect(describeProgress("stopped", pages)).toBe(`Stopped after 20,000 messages, back to ${NOON}.`);
  expect(describeProgress("finished", [...pages, page(0, 5)])).toBe("Looked at 20,005 messages, to the end.");
});
