import { expect, test } from "vitest";
import { totpCode } from "../../../test/totp.ts";
import { PASSWORD, refused, signedIn, tokenIn, turnOnTwoFactor, Visitor } from "../../../test/visitor.ts";
import { createWorld, type World } from "../../../test/world.ts";
import { createLink } from "./links.ts";

const email = "owner@example.com";
const NEW_PASSWORD = "another password";
const BEHIND_PROXY = { env: { SIGNALBOX_TRUST_PROXY: "127.0.0.1" } };

async function resetToken({ services }: World): Promise<string> {
  return tokenIn(await createLink(services, services.prisma, "reset-password", { email }));
}

async function reset(world: World): Promise<void> {
  await new Visitor(world.url).api.accounts.entry.reset.mutate({
    token: await resetToken(world),
    password: NEW_PASSWORD,
  });
}

/** Somebody who has given the password, and is asked for a code. */
async function halfway(url: string, password = PASSWORD): Promise<Visitor> {
  const visitor = new Visitor(url);
  expect(await visitor.signIn(email, password)).toBe(200);
  return visitor;
}

async function enter(visitor: Visitor, code: string): Promise<{ status: number; field?: string; detail?: string }> {
  const answer = await visitor.auth("two-factor/verify-totp", { code });
  return { ...(await answer.json()), status: answer.status };
}

/** The test's own proxy header stands in for visitors at other addresses. */
async function signInFrom(world: World, address: string, account: object): Promise<number> {
  return (await new Visitor(world.url).auth("sign-in/email", account, { "x-forwarded-for": address })).status;
}

test("a two-factor code works once, in any process, and so does the code that turned two-factor on", async () => {
  await using world = await createWorld();
  const { secret, firstCode } = await turnOnTwoFactor(await signedIn(world, "owner"));
  const visitors = [await halfway(world.url), await halfway((await world.addProcess("web")).url)];

  expect(await enter(visitors[0] as Visitor, firstCode)).toMatchObject({
    status: 401,
    field: "code",
    detail: expect.stringContaining("has been used"),
  });
  const code = await totpCode(secret, 1);
  await Promise.all(visitors.map((visitor) => enter(visitor, code)));

  const statuses = await Promise.all(visitors.map(async (visitor) => (await visitor.get("/v1/whoami")).status));
  expect(statuses.sort()).toEqual([200, 401]);
});

test("a change of password ends reset links, other sessions and sign-ins that wait for a code", async () => {
  await using world = await createWorld();
  const owner = await signedIn(world, "owner");
  const other = new Visitor(world.url);
  await other.signIn(email);
  const { secret } = await turnOnTwoFactor(owner);
  const waiting = await halfway(world.url);
  const token = await resetToken(world);

  await owner.auth("change-password", { currentPassword: PASSWORD, newPassword: NEW_PASSWORD });

  await expect(other.api.accounts.entry.reset.mutate({ token, password: PASSWORD })).rejects.toMatchObject(
    refused("not_found"),
  );
  expect(await enter(waiting, await totpCode(secret, 1))).toMatchObject({ status: 401, field: "password" });
  expect([(await owner.get("/v1/whoami")).status, (await other.get("/v1/whoami")).status]).toEqual([200, 401]);
});

test("a browser cannot ask to be spared the code next time", async () => {
  await using world = await createWorld();
  const { secret } = await turnOnTwoFactor(await signedIn(world, "owner"));
  const visitor = await halfway(world.url);
  await visitor.auth("two-factor/verify-totp", { code: await totpCode(secret, 1), trustDevice: true });
  await visitor.auth("sign-out");

  await visitor.signIn(email);

  expect((await visitor.get("/v1/whoami")).status).toBe(401);
});

test("a reset lets its owner in from anywhere, however many attempts were refused before it", async () => {
  await using world = await createWorld(BEHIND_PROXY);
  await signedIn(world, "owner");
  // An empty password counts as an attempt, and costs no hash.
  const wrong = { email, password: "" };
  for (let count = 0; count < 101; count++) await signInFrom(world, "192.0.2.1", wrong);
  await Promise.all(Array.from({ length: 40 }, (_, n) => signInFrom(world, `198.51.100.${n % 4}`, wrong)));
  expect(await signInFrom(world, "192.0.2.2", { email, password: PASSWORD })).toBe(429);

  await reset(world);

  for (const address of ["192.0.2.1", "192.0.2.2"])
    expect(await signInFrom(world, address, { email, password: NEW_PASSWORD })).toBe(200);
});

test("where a reset was made, other people's failures do not keep its owner out, and the owner's own still do", async () => {
  await using world = await createWorld();
  await signedIn(world, "owner");
  const visitor = new Visitor(world.url);
  await Promise.all(Array.from({ length: 100 }, (_, n) => visitor.signIn(`colleague${n}@example.com`, "")));

  await reset(world);

  expect(await visitor.signIn("colleague0@example.com")).toBe(429);
  expect(await visitor.signIn(email, NEW_PASSWORD)).toBe(200);
  for (let count = 0; count < 10; count++) await visitor.signIn(email, "");
  expect(await visitor.signIn(email, NEW_PASSWORD)).toBe(429);
});

test("the fifth wrong code leads back to the password, ten lock the account, and a reset allows one more", async () => {
  await using world = await createWorld();
  const { secret } = await turnOnTwoFactor(await signedIn(world, "owner"));
  const backToPassword = { status: 401, field: "password", detail: expect.stringContaining("password again") };
  const locked = { status: 429, field: "password", detail: expect.stringContaining("15 minute") };

  for (let round = 0; round < 2; round++) {
    const visitor = await halfway(world.url);
    for (let count = 0; count < 4; count++) expect(await enter(visitor, "0")).toMatchObject({ field: "code" });
    expect(await enter(visitor, "0")).toMatchObject(backToPassword);
    if (round === 0) for (const code of ["0", "1"]) expect(await enter(visitor, code)).toMatchObject(backToPassword);
  }
  const code = await totpCode(secret, 1);
  expect(await enter(await halfway(world.url), code)).toMatchObject(locked);

  await reset(world);
  const guessing = await halfway(world.url, NEW_PASSWORD);
  expect(await enter(guessing, "0")).toMatchObject({ status: 401 });
  expect(await enter(guessing, code)).toMatchObject(locked);

  await reset(world);
  expect(await enter(await halfway(world.url, NEW_PASSWORD), code)).toMatchObject({ status: 200 });
});

test("every address and password that makes an account also signs in", async () => {
  await using world = await createWorld({ env: { SIGNALBOX_OPEN_SIGN_UP: "true" } });
  const visitor = new Visitor(world.url);
  const { signUp } = visitor.api.accounts.entry;
  const account = { email: " O'Neil+queues@Example.com ", password: "🔑".repeat(128) };

  await expect(signUp.mutate({ email: "ops@localhost", password: PASSWORD, tenant: "one" })).rejects.toMatchObject({
    data: { problem: { field: "email" } },
  });
  await signUp.mutate({ ...account, tenant: "two" });

  expect(await visitor.signIn(account.email, account.password)).toBe(200);
  const tooShort = await visitor.auth("change-password", {
    currentPassword: account.password,
    newPassword: "🔑🔑🔑🔑",
  });
  expect(await tooShort.json()).toMatchObject({ status: 400, field: "newPassword" });
});
