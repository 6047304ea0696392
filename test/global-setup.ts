import { mkdtempDisposable } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { startPrivatePostgres } from "../cli/private-postgres/start-private-postgres.ts";
import { startAwkwardServer } from "./awkward-server.ts";
import { createEmptyDatabase, type TestDatabase, type TestServer, useAsTemplate } from "./test-database.ts";

const SETTINGS = { fsync: "off", max_connections: 500 };

/** Gives the run a PostgreSQL server and a migrated template, which each test file clones. */
export async function setup(): Promise<() => Promise<void>> {
  await using started = new AsyncDisposableStack();
  const { server, template } = await (process.env.SIGNALBOX_TEST_AWKWARD === "1" ? awkward : plain)(started);
  Object.assign(process.env, await useAsTemplate(started.use(template), server));
  const kept = started.move();
  return () => kept.disposeAsync();
}

type Provided = Promise<{ server: TestServer; template: TestDatabase }>;

async function awkward(started: AsyncDisposableStack): Provided {
  const server = started.use(await startAwkwardServer(SETTINGS));
  return { server, template: await server.createSharedDatabase() };
}

async function plain(started: AsyncDisposableStack): Provided {
  let url = process.env.SIGNALBOX_TEST_DATABASE_URL;
  if (!url) {
    const { path: dataDirectory } = started.use(await mkdtempDisposable(join(tmpdir(), "signalbox-test-")));
    url = started.adopt(await startPrivatePostgres({ dataDirectory, settings: SETTINGS }), ({ stop }) => stop()).url;
  }
  const server = { adminUrl: url, url };
  return { server, template: await createEmptyDatabase("", server) };
}
