import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { everyRow } from "../../../test/every-row.ts";
import type { TenantClient } from "../../../test/tenant-client.ts";
import { signedIn } from "../../../test/visitor.ts";
import { createWorld, type World } from "../../../test/world.ts";
import { packageRoot } from "../../platform/package-root.ts";

const name = "orders";
const headers = { Authorization: "Bearer open-sesame", "X-Team": "sesame-street" };
const hidden = { Authorization: "[secret]", "X-Team": "[secret]" };

async function sentBy(tenant: TenantClient): Promise<Record<string, unknown> | undefined> {
  await tenant.api.endpoints.test.mutate({ name });
  return tenant.receiver.requests.at(-1)?.headers;
}

test("header values are sent, and are in no table and no answer to a viewer, even when the receiver echoes them", async () => {
  await using world = await createWorld();
  const viewer = await signedIn(world, "viewer");
  await world.webhookTrigger({ queue: name, endpoint: { headers } });
  await world.webhookTrigger({ queue: "inbox", endpoint: { headers, ...(await world.api.inbox.url.query({})) } });
  world.receiver.respond = () => ({ status: 401, body: "open-sesame is no key of sesame-street" });
  const [id] = await world.put(name, "x");
  await world.put("inbox", "x");
  await world.runUntilIdle();

  expect((await world.receiver.received(1)).headers).toMatchObject({ authorization: headers.Authorization });
  expect((await world.api.endpoints.get.query({ name })).headers).toEqual(headers);
  expect((await viewer.api.endpoints.get.query({ name })).headers).toEqual(hidden);
  for (const path of ["endpoints", "endpoints/inbox/inbox", "configuration", `messages/${id}/timeline`]) {
    const text = await (await viewer.get(`/v1/${path}`)).text();
    expect(text, path).toContain("[secret]");
    expect(text, path).not.toContain("sesame");
  }
  expect(await everyRow(world)).not.toContain("sesame");
});

test("values outlast a patch, a rotation and a viewer's export, and a file that holds them applies as before", async () => {
  await using world = await createWorld();
  const fileWith = (team: string) =>
    `version: 1\nendpoints:\n  - { name: ${name}, url: "${world.receiver.url}", headers: { X-Team: ${team} } }\n`;
  const { configuration, endpoints } = world.api;
  const changesBy = async (file: string) => (await configuration.import.mutate({ file })).changes;

  await changesBy(fileWith("shop"));
  expect(await changesBy(fileWith("shop"))).toEqual([]);
  expect(await changesBy(fileWith("sales"))).toMatchObject([{ action: "update", name }]);
  await endpoints.patch.mutate({ name, description: "The shop" });
  await endpoints.rotateSecret.mutate({ name });
  const reader = await world.withToken([{ queues: "*", permissions: ["peek"] }]);
  const { file } = await reader.api.configuration.export.query({});
  expect(await changesBy(file)).toEqual([]);
  expect(await sentBy(world)).toMatchObject({ "x-team": "sales" });

  const elsewhere = await (await world.addTenant("other")).rest("POST", "/v1/configuration/apply", file);
  expect(elsewhere.body.detail).toMatch(/headers\.X-Team: .*Give its value/);
  await endpoints.patch.mutate({ name, headers: {} });
  expect(await sentBy(world)).not.toHaveProperty("x-team");
});

test("an answer that was stored with a header's value in it is shown without", async () => {
  await using world = await createWorld();
  await world.webhookTrigger({ queue: name });
  world.receiver.respond = ({ response }) => {
    response.writeHead(400, { "x-got": "open-sesame" }).end("got open-sesame");
    return "hold";
  };
  const [id] = await world.put(name, "one");
  await world.runUntilIdle();
  await world.api.endpoints.patch.mutate({ name, headers: { "X-Key": "open-sesame" } });

  for (const path of [`messages/${id}/timeline`, `endpoints/${name}/attempts`]) {
    const shown = JSON.stringify((await world.rest("GET", `/v1/${path}`)).body);
    expect(shown).toContain("got [secret]");
    expect(shown).not.toContain("sesame");
  }
});

/** Takes the database back to before migration 0005, stores what the first release did, and migrates it again. */
async function upgradeFromClearValues({ services: { pool, prisma, vault } }: World): Promise<void> {
  const { id, sealed } = await prisma.definition.findFirstOrThrow({ where: { kind: "endpoint", name } });
  const { headers: _values, ...secrets } = vault.open<{ headers?: object }>(sealed ?? "");
  await prisma.definition.update({ where: { id }, data: { sealed: vault.seal(secrets) } });
  await pool.query(`
    alter table tenant drop column headers_in_clear;
    alter table audit_entry drop column sealed;
    update definition set settings = replace(settings::text, '[secret]', 'sesame-now')::json;
    update inbox_request set headers = replace(headers::text, '[secret]', 'sesame-now')::json;
    update audit_entry set actor = actor - 'createdBy',
      before = replace(before::text, '[secret]', 'sesame-before')::jsonb,
      after = replace(after::text, '[secret]', 'sesame-after')::jsonb`);
  await pool.query(await readFile(join(packageRoot, "prisma/migrations/0005_accounts/migration.sql"), "utf8"));
}

test("the upgrade encrypts what was stored in the clear, and loses nothing", async () => {
  await using world = await createWorld();
  const admin = await signedIn(world, "admin");
  const settings = { headers: { "X-Team": "shop" } };
  const { secret } = await world.api.endpoints.put.mutate({ name, url: world.receiver.url, ...settings });
  await world.api.endpoints.patch.mutate({ name, description: "The shop" });
  await world.api.endpoints.put.mutate({ name: "gone", ...(await world.api.inbox.url.query({})), ...settings });
  await world.api.endpoints.test.mutate({ name: "gone" });
  await world.api.endpoints.delete.mutate({ name: "gone" });
  await upgradeFromClearValues(world);
  expect(await everyRow(world)).toContain("sesame");

  await Promise.all([world.restart(), world.addProcess()]);

  expect(await everyRow(world)).not.toContain("sesame");
  expect(await sentBy(world)).toMatchObject({ "x-team": "sesame-now" });
  expect(await world.api.endpoints.revealSecret.mutate({ name })).toEqual({ secret });
  expect((await admin.api.accounts.audit.query({ search: "endpoint.updated" })).entries).toMatchObject([
    {
      actor: { type: "token", createdBy: "test" },
      before: { headers: { "X-Team": "sesame-before" } },
      after: { headers: { "X-Team": "sesame-after" }, description: "The shop" },
    },
  ]);
});
