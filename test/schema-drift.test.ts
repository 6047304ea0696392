import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";
import { migrate } from "../server/platform/migrate.ts";
import { packageRoot } from "../server/platform/package-root.ts";
import { createEmptyDatabase } from "./test-database.ts";

test("the migrations make exactly the database that the Prisma schema describes", async () => {
  await using database = await createEmptyDatabase();
  await migrate(database.adminUrl);
  const env = { ...process.env, DATABASE_URL: database.adminUrl, CHECKPOINT_DISABLE: "1" };

  const diff = spawnSync(
    join(packageRoot, "node_modules", ".bin", "prisma"),
    ["migrate", "diff", "--from-config-datasource", "--to-schema", "prisma/schema", "--exit-code"],
    { cwd: packageRoot, encoding: "utf8", env },
  );

  expect(diff.status, diff.stdout + diff.stderr).toBe(0);
});
