import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import pg from "pg";
import { afterAll, expect, test, vi } from "vitest";
import { startPrivatePostgres } from "./start-private-postgres.ts";

// The parent is closed to other users, like root's home, and the path is too long for a socket.
const parent = mkdtempSync(join(tmpdir(), "signalbox-test-"));
const dataDirectory = join(parent, "a long name, with spaces & ümlauts ".repeat(3));
const pidFile = join(dataDirectory, "postgres", "postmaster.pid");
const postmaster = () => Number.parseInt(readFileSync(pidFile, "utf8"), 10);

afterAll(() => rmSync(parent, { recursive: true }));

async function query(url: string, sql: string) {
  const client = new pg.Client(url).on("error", () => {});
  await client.connect();
  return (await client.query(sql).finally(() => client.end())).rows;
}

test("two first starts at once share one durable cluster, and the last to leave stops it", async () => {
  const [first, second] = await Promise.all([1, 2].map(() => startPrivatePostgres({ dataDirectory })));
  await first.stop();

  expect(await query(second.url, "SELECT current_setting('fsync') AS fsync, lower('Ü')")).toEqual([
    { fsync: "on", lower: "ü" },
  ]);
  expect(statSync(parent).mode & 0o777).toBe(0o700);

  await second.stop();
  expect(existsSync(pidFile)).toBe(false);
});

test("a cluster whose owner was killed is adopted", async () => {
  const script = `
    const { startPrivatePostgres } = await import(process.argv[1]);
    await startPrivatePostgres({ dataDirectory: process.argv[2] });
    process.kill(process.pid, "SIGKILL");`;
  const module = join(import.meta.dirname, "start-private-postgres.ts");
  await once(spawn(process.execPath, ["--input-type=module", "-e", script, module, dataDirectory]), "exit");
  const orphan = postmaster();

  const postgres = await startPrivatePostgres({ dataDirectory });
  expect(postmaster()).toBe(orphan);

  await postgres.stop();
  expect(existsSync(pidFile)).toBe(false);
});

test("a killed server comes back with its data, though a busy backend outlived it", async () => {
  const postgres = await startPrivatePostgres({ dataDirectory });
  await query(postgres.url, "CREATE TABLE kept AS SELECT 42 AS answer");
  const busy = query(postgres.url, "DO $$ BEGIN FOR i IN 1..2000000000 LOOP END LOOP; END $$").catch(() => "ended");
  await vi.waitUntil(async () => (await query(postgres.url, "SELECT FROM pg_stat_activity WHERE query ^@ 'DO'"))[0], {
    timeout: 100_000,
  });

  process.kill(postmaster(), "SIGKILL");

  expect(await busy).toBe("ended");
  expect(await vi.waitFor(() => query(postgres.url, "TABLE kept"), { timeout: 100_000 })).toEqual([{ answer: 42 }]);
  await postgres.stop();
});

test("a lock file that names a stranger's process does not stop a start", async () => {
  writeFileSync(pidFile, `${process.pid}\n`);

  const postgres = await startPrivatePostgres({ dataDirectory });

  expect(postmaster()).not.toBe(process.pid);
  await postgres.stop();
});

test("a server that cannot start says why in one line", async () => {
  await expect(startPrivatePostgres({ dataDirectory, settings: { shared_buffers: "lots" } })).rejects.toThrow(
    /^PostgreSQL could not start: invalid value for parameter "shared_buffers".*$/,
  );
});
