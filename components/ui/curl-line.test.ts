import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { curlLine } from "./curl-line.ts";

test("a shell reads the line with the token filled in and everything else as written", () => {
  const body = { note: "it's $HOME and `pwd`" };
  const line = curlLine("http://localhost:3000", { method: "POST", path: "/v1/queues/a/messages?x=1&y=2", body });

  const words = execFileSync("/bin/sh", ["-c", `curl() { printf '%s\\n' "$@"; }\n${line}`], {
    env: { SIGNALBOX_TOKEN: "token" },
    encoding: "utf8",
  });

  expect(words.trim().split("\n")).toEqual([
    ...["-X", "POST", "http://localhost:3000/v1/queues/a/messages?x=1&y=2"],
    ...["-H", "Authorization: Bearer token", "-H", "Content-Type: application/json"],
    ...["--data-raw", JSON.stringify(body)],
  ]);
});
