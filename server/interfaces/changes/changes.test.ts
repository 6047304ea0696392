import { afterAll, beforeAll, expect, test } from "vitest";
import { signedIn } from "../../../test/visitor.ts";
import { createWorld, type World } from "../../../test/world.ts";
import { changesOfObject } from "./read-changes.ts";

let world: World;
beforeAll(async () => {
  world = await createWorld();
});
afterAll(() => world[Symbol.asyncDispose]());

const changesOf = async (path: string) => (await world.rest("GET", `/v1/${path}/changes`)).body.changes;

/** Patches the object, and gives a function that puts that change back. */
async function change(path: string, patch: object) {
  expect((await world.rest("PATCH", `/v1/${path}`, patch)).status).toBe(200);
  const [{ id }] = await changesOf(path);
  return (body = {}, headers = {}) => world.rest("POST", `/v1/${path}/changes/${id}/put-back`, body, headers);
}

test("changes are listed field by field with their authors, and putting one back undoes only its fields", async () => {
  const developer = await signedIn(world, "developer", { email: "developer@example.com" });
  await world.queue("orders", { triggering: { type: "depth", depth: 5 } });
  const putBack = await change("queues/orders", { maxDepth: 10, triggering: { depth: 7 } });
  await developer.api.queues.patch.mutate({ name: "orders", description: "Theirs", triggering: { data: "kept" } });

  expect(await changesOf("queues/orders")).toMatchObject([
    { author: "developer@example.com", authorType: "user", action: "updated" },
    {
      authorType: "token",
      fields: [
        { path: ["maxDepth"], before: 5_000_000, after: 10, state: "inEffect" },
        { path: ["triggering", "depth"], before: 5, after: 7, state: "inEffect" },
      ],
    },
    { action: "created", fields: [] },
  ]);
  expect((await putBack()).body).toMatchObject({ putBack: ["maxDepth", "triggering.depth"], skipped: [] });
  expect(await world.api.queues.get.query({ name: "orders" })).toMatchObject({
    maxDepth: 5_000_000,
    description: "Theirs",
    triggering: { depth: 5, data: "kept" },
  });
  const [recorded, , undone] = await changesOf("queues/orders");
  expect(recorded.summary).toBe("maxDepth, triggering.depth");
  expect(undone.fields.map(({ state }) => state)).toEqual(["undone", "undone"]);
  expect((await putBack()).body.detail).toContain("nothing to put back");
});

test("a field that was changed again is put back only on request, and only at the version that was seen", async () => {
  await world.queue("again");
  const putBack = await change("queues/again", { maxDepth: 10 });
  const { etag } = await world.api.queues.changes.query({ name: "again" });
  await change("queues/again", { maxDepth: 20 });

  expect((await changesOf("queues/again"))[1].fields).toMatchObject([{ state: "changedAgain", now: 20 }]);
  expect(await putBack()).toMatchObject({ status: 409, body: { field: "maxDepth" } });
  expect((await putBack({ overwrite: true }, { "if-match": etag })).status).toBe(412);
  expect((await putBack({ overwrite: true })).body.putBack).toEqual(["maxDepth"]);
});

test("putting back is checked like any edit, and leaves out a field whose group has gone", async () => {
  await world.webhookTrigger({ queue: "checked" });
  const restorePath = await change("rules/checked", {
    stop: true,
    action: { type: "webhook", endpoint: "checked", path: "/new" },
  });
  const restoreAction = await change("rules/checked", { action: { type: "forward", queues: ["checked"] } });
  await world.api.endpoints.delete.mutate({ name: "checked" });

  expect((await restoreAction()).body).toMatchObject({ code: "invalid_reference", field: "action.endpoint" });
  expect((await restorePath()).body).toMatchObject({ putBack: ["stop"], skipped: ["action.path"] });
  expect(await world.api.rules.get.query({ name: "checked" })).toMatchObject({ stop: false, version: 4 });
});

test("secrets and header values are never shown, and never lost", async () => {
  const { endpoints } = world.api;
  const name = "shop";
  const { secret } = await endpoints.put.mutate({ name, url: world.receiver.url, headers: { "X-Old": "sesame-old" } });
  const secrets = { headers: { "X-New": "sesame-new" }, auth: { type: "bearer", token: "sesame-token" } };
  const putBack = await change("endpoints/shop", { timeoutSeconds: 5, ...secrets });
  const putBackValue = await change("endpoints/shop", { headers: { "X-New": "sesame-newer" } });

  const listed = await changesOf("endpoints/shop");
  expect(listed[0]).toMatchObject({ secretsChanged: true, fields: [] });
  expect(JSON.stringify(listed)).not.toMatch(/sesame|whsec_/);
  expect((await putBackValue()).body.detail).toContain("only secrets");
  const { body } = await putBack();
  expect([body.putBack, body.skipped.sort()]).toEqual([["timeoutSeconds"], ["auth", "headers.X-New", "headers.X-Old"]]);
  await endpoints.test.mutate({ name });
  expect(world.receiver.requests.at(-1).headers).toMatchObject({
    "x-new": "sesame-newer",
    authorization: "Bearer sesame-token",
  });
  expect(await endpoints.revealSecret.mutate({ name })).toEqual({ secret });

  await world.api.channels.put.mutate({ name, type: "sender", transmissionQueue: "HQ" });
  const putBackType = await change("channels/shop", { type: "receiver", transmissionQueue: null });
  await world.api.channels.issueCredential.mutate({ name, queues: ["*"] });
  expect((await putBackType()).body.detail).toContain("would discard");
  expect((await world.api.channels.get.query({ name })).credentials).toHaveLength(1);
});

test("whoever may see an object may see its changes, and only whoever may edit it can put one back", async () => {
  await world.webhookTrigger({ queue: "mine" });
  await world.webhookTrigger({ queue: "theirs" });
  const narrow = await world.withToken([{ queues: "mine", permissions: ["peek"] }]);
  const viewer = await signedIn(world, "viewer");
  for (const kind of ["queues", "triggers"] as const) {
    await change(`${kind}/mine`, { description: "new" });
    const [{ id }] = (await narrow.api[kind].changes.query({ name: "mine" })).changes;
    await expect(narrow.api[kind].changes.query({ name: "theirs" })).rejects.toThrow('"peek"');
    expect((await viewer.api[kind].changes.query({ name: "theirs" })).changes).toHaveLength(1);
    for (const { api } of [narrow, viewer])
      await expect(api[kind].putBack.mutate({ name: "mine", id })).rejects.toThrow('"manage"');
    await expect(world.api[kind].putBack.mutate({ name: "theirs", id })).rejects.toThrow("has no change");
  }
});

test("the list pages, and holds nothing of a deleted object of the same name", async () => {
  const name = "remade";
  await world.queue(name);
  const putBackOld = await change("queues/remade", { maxDepth: 1 });
  await world.api.queues.delete.mutate({ name });
  for (const maxDepth of [2, 3, 4]) await world.queue(name, { maxDepth });

  const first = await world.api.queues.changes.query({ name, limit: 2 });
  expect(first.changes.map(({ fields }) => fields[0]?.after)).toEqual([4, 3]);
  expect(await world.api.queues.changes.query({ name, limit: 2, cursor: first.nextCursor })).toMatchObject({
    changes: [{ action: "created" }],
    nextCursor: null,
  });
  expect((await putBackOld({ overwrite: true })).status).toBe(404);
});

test("a long audit log is not read through to find one object's changes", async () => {
  const { pool } = world.services;
  const { tenantId } = world.scope;
  await world.queue("old");
  await pool.query(
    `insert into audit_entry (tenant_id, at, actor, action, subject, before, after)
     select $1, now(), '{}', 'queue.updated', 'other' || n % 50, '{}', '{"a": 1}' from generate_series(1, 5000) n`,
    [tenantId],
  );
  await pool.query("analyze audit_entry");
  const values = [tenantId, "old@main", "queue", 1e9, 21];
  const plan = JSON.stringify((await pool.query(`explain (analyze) ${changesOfObject}`, values)).rows);
  expect(plan).toContain("audit_entry_tenant_id_subject_action_id_idx");
  expect(plan).not.toMatch(/Rows Removed by Filter: \d{3}/);
});
