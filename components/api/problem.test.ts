import { TRPCClientError } from "@trpc/client";
import { expect, test } from "vitest";
import { concernsField, detailUnder, problemOf, withoutOuterKey } from "./problem.ts";

test("a refusal keeps its code and points at its field and the fields around it", () => {
  const sent = { code: "invalid_request", detail: "Too small", field: "retry.delaysSeconds.0" };
  const problem = problemOf(TRPCClientError.from({ error: { code: -32600, message: "x", data: { problem: sent } } }));

  expect(problem).toEqual(sent);
  expect(
    ["retry", "retry.delaysSeconds", "retry.delays", "url"].filter((name) => concernsField(problem, name)),
  ).toEqual(["retry", "retry.delaysSeconds"]);
});

test.each([
  ["queues: Too small", "Too small"],
  ["queues.0: must be a name; queues.11: is too long", "Item 1: must be a name; Item 12: is too long"],
  ["queues.1.manager: must be a name", "Item 2, manager: must be a name"],
  ["queues.0: must be a name; queuesSeen: Too big", "Item 1: must be a name; queuesSeen: Too big"],
  ['There is no queue "a: b".', 'There is no queue "a: b".'],
])("under its field, %j reads %j", (detail, shown) => {
  expect(detailUnder({ code: "invalid_request", detail }, "queues")).toBe(shown);
});

test("a lost connection is named as one", () => {
  expect(problemOf(TRPCClientError.from(new TypeError("Failed to fetch")))).toEqual({
    code: "unavailable",
    detail: expect.stringContaining("Failed to fetch"),
  });
});

test("a refusal of values that were sent under a key names the form's own fields", () => {
  const sent = { code: "invalid_request", detail: "rule.name: too long; rule.stop: not a boolean", field: "rule.name" };
  const error = TRPCClientError.from({ error: { code: -32600, message: "x", data: { problem: sent } } });

  expect(problemOf(withoutOuterKey(error, "rule"))).toEqual({
    code: "invalid_request",
    detail: "name: too long; stop: not a boolean",
    field: "name",
  });
  expect(withoutOuterKey(error, "queue")).toBe(error);
});
