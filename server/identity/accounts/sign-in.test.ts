import { expect, test } from "vitest";
import { MailServer } from "../../../test/mail-server.ts";
import { totpCode } from "../../../test/totp.ts";
import { PASSWORD, refused, signedIn, tokenIn, turnOnTwoFactor, Visitor } from "../../../test/visitor.ts";
import { createWorld } from "../../../test/world.ts";
import { createSetupLink } from "../../interfaces/accounts/set-up.ts";
import { networkOf } from "./limit-attempts.ts";

test("a set-up link makes one operator, who becomes owner of the tenant that already exists", async () => {
  await using world = await createWorld();
  const visitor = new Visitor(world.url);
  const tokens = [tokenIn(await createSetupLink(world.services)), tokenIn(await createSetupLink(world.services))];
  const account = { email: " Ops@Example.com", password: PASSWORD, tenant: "acme" };
  const { setUp, signUp } = visitor.api.accounts.entry;

  await expect(setUp.mutate({ ...account, token: "wrong" })).rejects.toMatchObject(refused("not_found"));
  const raced = await Promise.allSettled(tokens.map((token) => setUp.mutate({ ...account, token })));
  expect(raced.map(({ status }) => status).sort()).toEqual(["fulfilled", "rejected"]);

  expect(await visitor.signIn("OPS@example.com")).toBe(200);
  expect(await visitor.api.accounts.me.query({})).toMatchObject({
    operator: true,
    tenants: [{ name: "acme", role: "owner" }],
  });
  expect(await createSetupLink(world.services)).toBeUndefined();
  await expect(signUp.mutate(account)).rejects.toMatchObject(refused("forbidden"));
  expect((await fetch(`${world.url}/api/auth/sign-up/email`, { method: "POST" })).status).toBe(404);
});

test("open sign-up makes an account with a new tenant, and never joins one that exists", async () => {
  await using world = await createWorld({ env: { SIGNALBOX_OPEN_SIGN_UP: "true" } });
  const visitor = new Visitor(world.url);
  const account = { email: "new@example.com", password: PASSWORD };

  await expect(visitor.api.accounts.entry.signUp.mutate({ ...account, tenant: "acme" })).rejects.toMatchObject(
    refused("conflict"),
  );
  await visitor.api.accounts.entry.signUp.mutate({ ...account, tenant: "own" });
  await visitor.signIn(account.email);
  expect(await visitor.api.accounts.me.query({})).toMatchObject({ operator: false, tenants: [{ name: "own" }] });
});

test("two tabs of one session each act on their own tenant, and a request that names none is refused", async () => {
  await using world = await createWorld();
  const visitor = await signedIn(world, "owner", { operator: true });
  await visitor.api.accounts.createTenant.mutate({ name: "second" });

  await visitor.tab("second").api.queues.put.mutate({ name: "there" });
  await visitor.tab("acme").api.queues.put.mutate({ name: "here" });
  expect((await visitor.get("/v1/queues/there?tenant=second")).status).toBe(200);
  expect((await visitor.get("/v1/queues/there?tenant=acme")).status).toBe(404);
  await expect(visitor.api.queues.put.mutate({ name: "where" })).rejects.toMatchObject(refused("invalid_request"));
  await expect(visitor.api.queues.get.query({ name: "here" })).rejects.toMatchObject(refused("invalid_request"));
});

test("behind HTTPS the cookie is secure, signing in from another origin is refused, and signing out ends the session", async () => {
  const origin = "https://signalbox.example";
  await using world = await createWorld({ env: { SIGNALBOX_PUBLIC_URL: origin } });
  const visitor = await signedIn(world, "owner");
  expect(visitor.cookies.size).toBe(0);

  const answer = await visitor.auth("sign-in/email", { email: "owner@example.com", password: PASSWORD }, { origin });
  expect(answer.headers.get("set-cookie")).toMatch(/^__Secure-.*HttpOnly; Secure; SameSite=Lax/);
  const copy = new Visitor(world.url, new Map(visitor.cookies));
  expect((await copy.get("/v1/whoami")).status).toBe(200);
  await visitor.auth("sign-out", {}, { origin });
  expect((await copy.get("/v1/whoami")).status).toBe(401);
});

test("ten wrong passwords, spread over two processes, stop sign-in to that account for a quarter of an hour", async () => {
  await using world = await createWorld();
  const owner = await signedIn(world, "owner");
  await signedIn(world, "viewer");
  const elsewhere = new Visitor((await world.addProcess("web")).url);

  const tries = Array.from({ length: 12 }, (_, index) =>
    (index % 2 ? owner : elsewhere).signIn("Owner@example.com", "wrong password"),
  );
  expect((await Promise.all(tries)).sort()).toEqual([...Array(10).fill(401), 429, 429]);
  const answer = await elsewhere.auth("sign-in/email", { email: "owner@example.com", password: PASSWORD });
  expect([answer.status, answer.headers.get("retry-after")]).toEqual([429, "900"]);
  expect(await elsewhere.signIn("viewer@example.com")).toBe(200);

  await world.advance(900);
  expect(await elsewhere.signIn("owner@example.com")).toBe(200);
});

test("one address is stopped after a hundred failures, whichever accounts it tries", async () => {
  await using world = await createWorld();
  const visitor = new Visitor(world.url);
  for (let count = 0; count < 100; count++) expect(await visitor.signIn(`no address ${count}`)).toBe(400);
  expect(await visitor.signIn("another@example.com")).toBe(429);
  expect(networkOf("2001:db8::1")).toBe(networkOf("2001:db8::ffff:2"));
  expect(networkOf("::ffff:192.0.2.1")).toBe(networkOf("192.0.2.1"));
});

test("with two-factor on, a password alone gives no session, and a backup code works once", async () => {
  await using world = await createWorld();
  const owner = await signedIn(world, "owner");
  const { secret, backupCodes } = await turnOnTwoFactor(owner);

  const statusAfter = async (path: "two-factor/verify-totp" | "two-factor/verify-backup-code", code: string) => {
    const visitor = new Visitor(world.url);
    await visitor.signIn("owner@example.com");
    await visitor.auth(path, { code });
    return (await visitor.get("/v1/whoami")).status;
  };
  expect(await statusAfter("two-factor/verify-totp", "wrong")).toBe(401);
  expect(await statusAfter("two-factor/verify-totp", await totpCode(secret, 1))).toBe(200);
  expect(await statusAfter("two-factor/verify-backup-code", backupCodes[0] as string)).toBe(200);
  expect(await statusAfter("two-factor/verify-backup-code", backupCodes[0] as string)).toBe(401);
});

test("changing a password ends the other sessions", async () => {
  await using world = await createWorld();
  const owner = await signedIn(world, "owner");
  const other = new Visitor(world.url);
  await other.signIn("owner@example.com");

  await owner.auth("change-password", {
    currentPassword: PASSWORD,
    newPassword: "another password",
    revokeOtherSessions: true,
  });
  expect([(await owner.get("/v1/whoami")).status, (await other.get("/v1/whoami")).status]).toEqual([200, 401]);
});

test("a reset mail's link changes the password once, within the hour, and ends every session", async () => {
  await using smtp = await MailServer.start();
  await using world = await createWorld({ env: { SIGNALBOX_SMTP_URL: smtp.url } });
  const owner = await signedIn(world, "owner");
  const visitor = new Visitor(world.url);
  const { requestReset, reset } = visitor.api.accounts.entry;
  const password = "another password";

  await requestReset.mutate({ email: "nobody@example.com" });
  await requestReset.mutate({ email: "owner@example.com" });
  const late = tokenIn((await smtp.received(1)).text);
  await world.advance(3600);
  await expect(reset.mutate({ token: late, password })).rejects.toMatchObject(refused("not_found"));

  await requestReset.mutate({ email: "owner@example.com" });
  const token = tokenIn((await smtp.received(2)).text);
  await reset.mutate({ token, password });
  await expect(reset.mutate({ token, password })).rejects.toMatchObject(refused("not_found"));
  expect(smtp.mails.flatMap(({ to }) => to)).toEqual(["owner@example.com", "owner@example.com"]);
  expect((await owner.get("/v1/whoami")).status).toBe(401);
  expect([await visitor.signIn("owner@example.com"), await visitor.signIn("owner@example.com", password)]).toEqual([
    401, 200,
  ]);
});
