import { TRPCClientError } from "@trpc/client";
import { expect, test } from "vitest";
import { concernsField, problemOf } from "./problem.ts";

test("a refusal keeps its code and points at its field and the fields around it", () => {
  const sent = { code: "invalid_request", detail: "Too small", field: "retry.delaysSeconds.0" };
  const problem = problemOf(TRPCClientError.from({ error: { code: -32600, message: "x", data: { problem: sent } } }));

  expect(problem).toEqual(sent);
  expect(
    ["retry", "retry.delaysSeconds", "retry.delays", "url"].filter((name) => concernsField(problem, name)),
  ).toEqual(["retry", "retry.delaysSeconds"]);
});

test("a lost connection is named as one", () => {
  expect(problemOf(TRPCClientError.from(new TypeError("Failed to fetch")))).toEqual({
    code: "unavailable",
    detail: expect.stringContaining("Failed to fetch"),
  });
});
