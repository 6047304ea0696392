import { expect } from "vitest";
import type { TenantClient } from "./tenant-client.ts";
import type { World } from "./world.ts";

export const DEAD = "SYSTEM.DEAD.LETTER";

type Search = Partial<Parameters<TenantClient["api"]["browsing"]["peek"]["query"]>[0]>;
type Peeked = Awaited<ReturnType<TenantClient["api"]["browsing"]["peek"]["query"]>>["messages"];

/** Every page. */
export async function peekAll(client: TenantClient, name: string, search: Search = {}): Promise<Peeked> {
  const { messages, nextCursor } = await client.api.browsing.peek.query({ name, ...search });
  return nextCursor ? [...messages, ...(await peekAll(client, name, { ...search, cursor: nextCursor }))] : messages;
}

export async function peekBodies(client: TenantClient, name: string, search: Search = {}): Promise<unknown[]> {
  return (await peekAll(client, name, search)).map(({ body }) => body);
}

export function numbered(count: number, from = 0): string[] {
  return Array.from({ length: count }, (_, n) => `${from + n}`);
}

/** Lets time pass, a second for each look, until the job has ended. */
export async function finishJob(world: World, id = "", tenant: TenantClient = world): Promise<void> {
  const look = async (): Promise<string> => {
    world.clock.advance(1000);
    return (await tenant.api.recovery.job.query({ id })).status;
  };
  await expect.poll(look, { interval: 20, timeout: 25_000 }).not.toBe("running");
  await world.runUntilIdle();
}

/** Every row of the tables that can hold something of a message, as text. */
export async function storedText({ services }: World): Promise<string> {
  const tables = ["delivery", "event", "idempotency_key", "audit_entry", "endpoint_state"];
  const selects = tables.map((table) => `select t::text as text from ${table} t`);
  const { rows } = await services.pool.query<{ text: string }>(
    [...selects, "select t::text || encode(body, 'escape') from message t"].join(" union all "),
  );
  return rows.map(({ text }) => text).join("\n");
}
