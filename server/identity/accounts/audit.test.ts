import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, onTestFinished, test, vi } from "vitest";
import { findPostgres } from "../../../cli/private-postgres/find-postgres.ts";
import { totpKey } from "../../../test/totp.ts";
import { PASSWORD, signedIn, tokenIn, turnOnTwoFactor, Visitor } from "../../../test/visitor.ts";
import { createWorld } from "../../../test/world.ts";
import { createLink } from "./links.ts";

test("the audit log gives actor, before and after, by filter and cursor", async () => {
  await using world = await createWorld();
  const admin = await signedIn(world, "admin");
  await world.queue("orders");
  await admin.api.queues.patch.mutate({ name: "orders", journal: true });
  await world.queue("other");

  const first = await admin.api.accounts.audit.query({ search: "ORDERS", limit: 1 });
  expect(first.entries).toMatchObject([
    {
      action: "queue.updated",
      actor: { name: "admin@example.com" },
      before: { journal: false },
      after: { journal: true },
    },
  ]);
  expect(await admin.api.accounts.audit.query({ search: "ORDERS", limit: 1, cursor: first.nextCursor })).toMatchObject({
    entries: [{ action: "queue.created", actor: { type: "token" }, before: null }],
    nextCursor: null,
  });
  expect((await admin.api.accounts.audit.query({ to: "2000-01-01T00:00:00Z" })).entries).toEqual([]);
});

test("the export has every entry, and its CSV holds no formula", async () => {
  await using world = await createWorld();
  const admin = await signedIn(world, "admin");
  const entry = {
    tenantId: world.scope.tenantId,
    at: new Date(),
    actor: { type: "system", id: "test", name: "test" },
    action: "filler",
  };
  await world.services.prisma.auditEntry.createMany({
    data: Array.from({ length: 1200 }, (_, index) => ({ ...entry, subject: `${index}` })),
  });
  await admin.api.accounts.tokens.create.mutate({ name: '=SUM(1,"é")' });

  const lines = (await (await admin.get("/v1/audit/export?search=filler")).text()).trim().split("\n");
  expect(new Set(lines.map((line) => JSON.parse(line).subject)).size).toBe(1200);
  const csv = await (await admin.get("/v1/audit/export?format=csv&search=sum")).text();
  expect(csv.split("\r\n")[1]).toContain(`,"token.created","'=SUM(1,""é"")",`);
});

test("no secret is in a database dump, the log, the audit log or a timeline", async () => {
  const logged = vi.spyOn(process.stderr, "write").mockReturnValue(true);
  onTestFinished(() => logged.mockRestore());
  vi.spyOn(console, "log").mockReturnValueOnce();
  await using world = await createWorld({ env: { SIGNALBOX_LOG_LEVEL: "debug" } });
  const owner = await signedIn(world, "owner");
  const { accounts, endpoints } = owner.api;
  const { secret, backupCodes } = await turnOnTwoFactor(owner);
  const halfway = new Visitor(world.url);
  await halfway.signIn(PASSWORD, PASSWORD);
  await halfway.signIn("owner@example.com");
  await world.webhookTrigger({
    queue: "orders",
    endpoint: { auth: { type: "bearer", token: "the-receivers-own-token" } },
  });
  world.receiver.answer(500);
  const [id] = await world.put("orders", "a body");
  await world.advance(60);

  const cookies = [...owner.cookies.values(), ...halfway.cookies.values()].map((cookie) => cookie.replace(/\..*/, ""));
  const secrets = [
    PASSWORD,
    world.token,
    "the-receivers-own-token",
    ...cookies,
    ...backupCodes,
    Buffer.from(totpKey(secret)).toString(),
    secret,
    (await accounts.tokens.create.mutate({ name: "shop" })).token,
    (await endpoints.revealSecret.mutate({ name: "orders" })).secret.slice("whsec_".length),
    (await endpoints.rotateSecret.mutate({ name: "orders" })).secret.slice("whsec_".length),
    tokenIn((await accounts.members.invite.mutate({ email: "new@example.com", role: "admin" })).link),
    tokenIn(await createLink(world.services, world.services.prisma, "reset-password", { email: "owner@example.com" })),
  ];
  const pgDump = join(await findPostgres(), "pg_dump");
  const places = {
    dump: (await promisify(execFile)(pgDump, [world.databaseUrl], { maxBuffer: 2 ** 26 })).stdout,
    log: logged.mock.calls.join(),
    audit: await (await owner.get("/v1/audit/export")).text(),
    timeline: await (await owner.get(`/v1/messages/${id}/timeline`)).text(),
  };

  expect(cookies).toHaveLength(2);
  expect(places).toMatchObject({
    dump: expect.stringContaining("new@example.com"),
    audit: expect.stringMatching(/reveal/i),
    timeline: expect.stringContaining("500"),
  });
  for (const [place, text] of Object.entries(places)) {
    const found = secrets.filter((one) => text.includes(one) || text.includes(Buffer.from(one).toString("hex")));
    expect(found, place).toEqual([]);
  }
});
