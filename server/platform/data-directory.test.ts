import { mkdtempSync, readdirSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { openDataDirectory } from "./data-directory.ts";

test("first starts at the same moment agree on one secret, which only the owner can read", async () => {
  vi.stubEnv("SIGNALBOX_SECRET", undefined);
  const parent = mkdtempSync(join(tmpdir(), "signalbox-test-"));
  onTestFinished(() => rmSync(parent, { recursive: true }));
  const path = join(parent, "data");

  const opened = await Promise.all(Array.from({ length: 8 }, () => openDataDirectory(path)));

  expect(new Set(opened.map(({ secret }) => secret)).size).toBe(1);
  expect(readdirSync(path)).toEqual(["secret"]);
  expect(statSync(path).mode & 0o777).toBe(0o700);
  expect(statSync(join(path, "secret")).mode & 0o777).toBe(0o600);
});
