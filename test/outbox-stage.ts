import { randomUUID } from "node:crypto";
import type pg from "pg";
import { afterAll, afterEach, beforeAll, beforeEach, expect } from "vitest";
import { Database } from "../cli/outbox/database.ts";
import { readStatus, type Status } from "../cli/outbox/status.ts";
import { type Meddle, openApplication, TestRelay, take } from "./outbox.ts";
import { createEmptyDatabase, execute, type TestDatabase } from "./test-database.ts";
import { createWorld, type World } from "./world.ts";

/** A world and an application's database for a file's tests. Each test gets a new outbox and a new queue. */
export class OutboxStage {
  world!: World;
  database!: TestDatabase;
  application!: pg.Client;
  queue = "";

  constructor() {
    beforeAll(async () => {
      [this.world, this.database] = await Promise.all([createWorld(), createEmptyDatabase()]);
      const { adminUrl, name } = this.database;
      await execute(adminUrl, `alter database ${name} set default_transaction_isolation = serializable`);
    });
    beforeEach(async () => {
      this.application = await openApplication(this.database.adminUrl);
      this.queue = randomUUID();
      await this.world.queue(this.queue);
    });
    afterEach(() => this.application.end());
    afterAll(() => Promise.all([this.world[Symbol.asyncDispose](), this.database[Symbol.asyncDispose]()]));
  }

  startRelay(meddle?: Meddle): TestRelay {
    return new TestRelay(this.database.adminUrl, this.world, meddle);
  }

  async bodies(count: number, queue = this.queue): Promise<unknown[]> {
    return (await take(this.world, queue, count)).map(({ body }) => body);
  }

  /** Rows by their columns, each given as a driver's parameter. */
  async insert(...rows: Record<string, unknown>[]): Promise<void> {
    for (const given of rows) {
      const row = { queue: this.queue, ...given };
      const places = Object.keys(row).map((_, index) => `$${index + 1}`);
      await this.application.query(
        `insert into signalbox_outbox (${Object.keys(row)}) values (${places})`,
        Object.values(row),
      );
    }
  }

  status(): Promise<Status> {
    const database = new Database(this.database.adminUrl);
    return readStatus(database).finally(() => database.close());
  }

  /** Stops the relays. The outbox and the queue must then be empty. */
  async expectNothingLeft(...relays: TestRelay[]): Promise<void> {
    for (const relay of relays) await relay.stop();
    expect((await this.status()).destinations).toEqual([]);
    expect(await this.world.depth(this.queue)).toBe(0);
  }
}
