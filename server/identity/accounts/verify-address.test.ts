import { expect, test } from "vitest";
import { MailServer } from "../../../test/mail-server.ts";
import { PASSWORD, refused, signedIn, tokenIn, Visitor } from "../../../test/visitor.ts";
import { createWorld } from "../../../test/world.ts";

test("where mail is set up, a link that came by mail verifies the address, and sign-up takes one", async () => {
  await using smtp = await MailServer.start();
  await using world = await createWorld({ env: { SIGNALBOX_SMTP_URL: smtp.url, SIGNALBOX_OPEN_SIGN_UP: "true" } });
  const mailed = async (count: number) => ({ token: tokenIn((await smtp.received(count)).text) });
  const isVerified = async (email: string): Promise<boolean> =>
    (await world.services.prisma.user.findUniqueOrThrow({ where: { email } })).emailVerified;
  const [owner, viewer] = [await signedIn(world, "owner"), await signedIn(world, "viewer")];
  const stranger = new Visitor(world.url).api.accounts;

  await owner.api.accounts.requestVerification.mutate({});
  const link = await mailed(1);
  await expect(stranger.verifyAddress.mutate(link)).rejects.toMatchObject(refused("unauthenticated"));
  await expect(viewer.api.accounts.verifyAddress.mutate(link)).rejects.toThrow(/is for owner@example.com/);
  expect((await owner.api.accounts.me.query({})).mayVerifyAddress).toBe(true);
  await owner.api.accounts.verifyAddress.mutate(link);
  expect((await owner.api.accounts.me.query({})).mayVerifyAddress).toBe(false);

  const account = { email: "ada@example.com", password: PASSWORD, tenant: "own" };
  await expect(stranger.entry.signUp.mutate(account)).rejects.toThrow(/Sign up by the link/);
  await stranger.entry.requestSignUp.mutate({ email: account.email });
  const byLink = { ...account, ...(await mailed(2)) };
  await expect(stranger.entry.signUp.mutate({ ...byLink, email: "bob@example.com" })).rejects.toThrow(/by the link/);
  await expect(stranger.entry.signUp.mutate({ ...byLink, tenant: "acme" })).rejects.toMatchObject(refused("conflict"));
  await stranger.entry.signUp.mutate(byLink);
  expect(await isVerified(account.email)).toBe(true);
  await stranger.entry.requestSignUp.mutate({ email: account.email });
  expect((await smtp.received(3)).text).toContain("has an account already");

  await owner.api.accounts.members.invite.mutate({ email: "invited@example.com", role: "viewer" });
  await stranger.entry.joinAsNew.mutate({ ...(await mailed(4)), password: PASSWORD });
  expect(await isVerified("invited@example.com")).toBe(true);

  await stranger.entry.requestReset.mutate({ email: "viewer@example.com" });
  await stranger.entry.reset.mutate({ ...(await mailed(5)), password: PASSWORD });
  expect(await isVerified("viewer@example.com")).toBe(true);
});

test("an invitation that could not be mailed, and was given to an admin, verifies nothing", async () => {
  // It demands a login, which Signalbox does not have.
  await using smtp = await MailServer.start({ login: { username: "user", password: "password" } });
  await using world = await createWorld({ env: { SIGNALBOX_SMTP_URL: smtp.url.replace(/\/\/.*@/, "//") } });
  const { accounts } = (await signedIn(world, "admin")).api;

  const { link } = await accounts.members.invite.mutate({ email: "ada@example.com", role: "viewer" });
  await accounts.entry.joinAsNew.mutate({ token: tokenIn(link), password: PASSWORD });

  expect(await world.services.prisma.user.count({ where: { emailVerified: true } })).toBe(0);
  await expect(accounts.requestVerification.mutate({})).rejects.toThrow(/mail server did not take/);
});
