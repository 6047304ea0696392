import { spawnSync } from "node:child_process";
import { join } from "node:path";
import pg from "pg";
import { expect, onTestFinished, test } from "vitest";
import { packageRoot } from "../server/platform/package-root.ts";

test("the migrations make exactly the database that the Prisma schema describes", async () => {
  const { SIGNALBOX_TEST_DATABASE_URL: serverUrl = "", SIGNALBOX_TEST_TEMPLATE: template } = process.env;
  const server = new pg.Client(serverUrl);
  await server.connect();
  // A connection to the template itself would stop other test files from cloning it.
  await server.query(`CREATE DATABASE ${template}_drift TEMPLATE ${template}`);
  onTestFinished(async () => {
    await server.query(`DROP DATABASE ${template}_drift WITH (FORCE)`).finally(() => server.end());
  });
  const url = Object.assign(new URL(serverUrl), { pathname: `${template}_drift` });

  const diff = spawnSync(
    join(packageRoot, "node_modules", ".bin", "prisma"),
    ["migrate", "diff", "--from-config-datasource", "--to-schema", "prisma/schema", "--exit-code"],
    { cwd: packageRoot, encoding: "utf8", env: { ...process.env, DATABASE_URL: url.href, CHECKPOINT_DISABLE: "1" } },
  );

  expect(diff.status, diff.stdout + diff.stderr).toBe(0);
});
