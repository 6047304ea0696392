import { afterAll, beforeAll, expect, test } from "vitest";
import { type CappedServer, startCappedServer } from "./capped-server.ts";
import { encoders } from "./codings.ts";
import { MiB, many } from "./limit-checks.ts";
import type { TenantClient } from "./tenant-client.ts";

const PUT = "/v1/queues/q/messages";
const ZEROS = Buffer.alloc(16 * MiB);
/** Decoding any one bomb whole would take more, and so would a decoder for each at once. */
const MOST_GROWTH = 400 * MiB;
let server: CappedServer;

beforeAll(async () => {
  server = await startCappedServer();
});
afterAll(() => server[Symbol.asyncDispose]());

/** 1 GiB each, as 64 streams in a row, which are quick to make. Compressed once more, they are a few kilobytes at most. */
const bombs = Object.entries(encoders).flatMap(([name, encode]): [string, Buffer][] => {
  const bomb = Buffer.concat(Array(64).fill(encode(ZEROS)));
  return [
    [name, bomb],
    [`${name}, gzip`, encoders.gzip(bomb)],
  ];
});

/** By how much the server's memory had grown at most, looking whenever one of the requests was answered. */
async function growthDuring(start: () => Promise<unknown>[]): Promise<number> {
  const before = await server.residentBytes();
  return Math.max(...(await Promise.all(start().map((request) => request.then(server.residentBytes))))) - before;
}

async function send(client: TenantClient, path: string, [name, body]: [string, Buffer]): Promise<string> {
  return (await client.rest("POST", path, body, { "content-encoding": name })).body.code ?? "stored";
}

test.each(bombs)("a bomb in %s is refused by every kind of route", async (...bomb) => {
  const tenant = await server.addTenant(bomb[0].replace(", ", "-"));
  const { url } = await tenant.api.sources.put.mutate({ name: "in", queue: "q", provider: "hmac", secret: "sesame" });

  for (const path of [PUT, `${PUT}/batch`, new URL(url).pathname, "/api/auth/sign-in/email"])
    expect(await send(tenant, path, bomb), path).toBe("too_large");
  expect(await send(server.stranger, "/trpc/queues.send", bomb)).toBe("unauthenticated");
});

test("many bombs at once take bounded memory, give their room back, and let another tenant's put through", async () => {
  const [tenant, other] = [await server.addTenant("sender"), await server.addTenant("other")];
  const codes = new Set<string>();
  const flood = (client: TenantClient, path: string) =>
    many(5, () => bombs.map(async (bomb) => codes.add(await send(client, path, bomb)))).flat();

  const growth = await growthDuring(() => [
    ...flood(tenant, PUT),
    ...flood(server.stranger, "/trpc/queues.send"),
    send(other, PUT, ["gzip", encoders.gzip("small")]),
  ]);

  expect(growth).toBeLessThan(MOST_GROWTH);
  expect(["too_large", "unauthenticated", "overloaded"]).toEqual(expect.arrayContaining([...codes]));
  expect(await other.depth("q")).toBe(1);
  expect(await send(tenant, PUT, ["br", encoders.br(ZEROS.subarray(0, 4 * MiB))])).toBe("stored");
});

test("a bomb in a receiver's answer is read no further than its limit", async () => {
  const tenant = await server.addTenant("caller");
  await tenant.api.endpoints.put.mutate({ name: "shop", url: tenant.receiver.url });
  const answers = many(3, () =>
    bombs.map(([name, body]) => ({ status: 200, headers: { "content-encoding": name }, body })),
  );
  tenant.receiver.answer(...answers.flat());
  const call = async () => expect((await tenant.rest("POST", "/v1/endpoints/shop/test")).body.status).toBe(200);

  expect(await growthDuring(() => answers.flat().map(call))).toBeLessThan(MOST_GROWTH);
});
