import { expect } from "vitest";
import type { RestAnswer } from "./tenant-client.ts";

export const MiB = 2 ** 20;

export function x(length: number): string {
  return "x".repeat(length);
}

export function many<Item>(length: number, item: (n: number) => Item): Item[] {
  return Array.from({ length }, (_, n) => item(n));
}

export function expectProblem({ status, headers, body }: RestAnswer, code: string, detail: RegExp): void {
  expect(body).toMatchObject({ status, code, detail: expect.stringMatching(detail) });
  expect(headers.get("content-type")).toContain("application/problem+json");
}
