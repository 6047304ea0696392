import { expect, test } from "vitest";
import { numbered } from "../../../test/recovery.ts";
import { TenantClient } from "../../../test/tenant-client.ts";
import { signedIn } from "../../../test/visitor.ts";
import { createWorld } from "../../../test/world.ts";

test("two tokens with one name are told apart by id and maker, in the log, its filter and its export", async () => {
  await using world = await createWorld();
  const [admin, developer] = [await signedIn(world, "admin"), await signedIn(world, "developer")];
  await world.queue("orders");
  const ids: string[] = [];
  for (const { api } of [admin, developer]) {
    const { id, token } = await api.accounts.tokens.create.mutate({ name: "deploy" });
    const rule = { name: "big", description: id, action: { type: "forward" as const, queues: ["orders"] } };
    await new TenantClient(() => world.url, token, world.receiver).api.rules.put.mutate(rule);
    await api.accounts.tokens.revoke.mutate({ id });
    ids.push(id);
  }
  const found = async (search = "") => (await admin.api.accounts.audit.query({ search })).entries;

  expect((await found("rule big")).map(({ actor }) => actor)).toEqual([
    { type: "token", id: ids[1], name: "deploy", createdBy: "developer@example.com" },
    { type: "token", id: ids[0], name: "deploy", createdBy: "admin@example.com" },
  ]);
  expect((await found(ids[0])).map(({ action }) => action)).toEqual(["token.revoked", "rule.created", "token.created"]);
  expect(await found("rule developer@")).toMatchObject([{ action: "rule.updated" }]);
  const csv = await (await admin.get("/v1/audit/export?format=csv&search=rule.updated")).text();
  expect(csv).toContain(`,"${ids[1]}","developer@example.com"\r\n`);
});

test("each change by hand has an entry, and what changed nothing has none", async () => {
  await using world = await createWorld();
  const admin = await signedIn(world, "admin");
  await world.queue("orders");
  await world.api.endpoints.put.mutate({ name: "inbox", ...(await world.api.inbox.url.query({})) });
  const [id = ""] = await world.put("orders", { body: "late", delaySeconds: 60 }, ...numbered(5));
  const { recovery, inbox } = world.api;
  const [newest] = (await admin.api.accounts.audit.query({ limit: 1 })).entries;

  await recovery.retry.mutate({ id });
  await recovery.skip.mutate({ id });
  await recovery.redrive.mutate({ id });
  await recovery.skip.mutate({ id });
  for (let count = 0; count < 2; count++) await recovery.redriveList.mutate({ ids: [id] });
  const job = (await recovery.purge.mutate({ name: "orders", perSecond: 1 })).job?.id ?? "";
  for (let count = 0; count < 2; count++) await recovery.cancel.mutate({ id: job });
  await inbox.clear.mutate({ name: "inbox" });
  for (const role of ["admin", "viewer"] as const)
    await admin.api.accounts.members.invite.mutate({ email: "new@example.com", role });

  const { entries } = await admin.api.accounts.audit.query({});
  const since = entries.filter((entry) => Number(entry.id) > Number(newest?.id)).reverse();
  expect(since.map(({ action, subject }) => `${action} ${subject}`)).toEqual([
    ...["retried", "skipped", "redriven", "skipped", "redriven"].map((verb) => `message.${verb} ${id}`),
    "queue.purged orders@main",
    `job.cancelled ${job}`,
    "endpoint.inboxCleared inbox",
    ...["created", "withdrawn", "created"].map((verb) => `invitation.${verb} new@example.com`),
  ]);
});
