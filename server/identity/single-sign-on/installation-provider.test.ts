import { expect, test } from "vitest";
import { addInstallationProvider, addProvider, signOn } from "../../../test/sign-on.ts";
import { PASSWORD, refused, signedIn, tokenIn, turnOnTwoFactor, Visitor } from "../../../test/visitor.ts";
import { createWorld } from "../../../test/world.ts";
import { readConfig } from "../../platform/config.ts";
import { createLink } from "../accounts/links.ts";

const me = ({ api }: Visitor) => api.accounts.me.query({});

test("it makes accounts, and joins one only if both sides have verified the address or its holder is signed in", async () => {
  // The operator's own provider needs no network opened to it.
  const env = { SIGNALBOX_OIDC_DOMAINS: "example.com", SIGNALBOX_ALLOW_NETWORKS: "" };
  await using world = await createWorld({ env });
  using provider = await addInstallationProvider(world, env);
  const { prisma } = world.services;
  const owner = await signedIn(world, "owner", { operator: true });
  const visitor = new Visitor(world.url);

  expect(await signOn(visitor, "guest@other.example")).toMatch(/not in a domain that gets an account/);
  const { link } = await owner.api.accounts.members.invite.mutate({ email: "guest@other.example", role: "viewer" });
  expect(await signOn(visitor, "guest@other.example")).toBe("/");
  await visitor.api.accounts.entry.join.mutate({ token: tokenIn(link) });
  expect(await me(visitor)).toMatchObject({ hasPassword: false, onlyTenant: null, tenants: [{ role: "viewer" }] });
  expect(await new Visitor(world.url).signIn("guest@other.example")).toBe(401);
  const reset = await createLink(world.services, prisma, "reset-password", { email: "guest@other.example" });
  await visitor.api.accounts.entry.reset.mutate({ token: tokenIn(reset), password: PASSWORD });
  expect(await new Visitor(world.url).signIn("guest@other.example")).toBe(200);

  expect(await signOn(visitor, "owner@example.com")).toMatch(/whose address is not verified/);
  await prisma.user.updateMany({ data: { emailVerified: true } });
  provider.claims.set("pretender", { email: "owner@example.com", email_verified: false });
  expect(await signOn(visitor, "pretender")).toMatch(/provider has not verified owner@example.com/);
  expect(await signOn(owner, "pretender")).toMatch(/provider has not verified owner@example.com/);
  await signOn(visitor, "owner@example.com");
  expect(await me(visitor)).toMatchObject({ email: "owner@example.com", operator: true });
  provider.claims.set("successor", { email: "owner@example.com", email_verified: true });
  expect(await signOn(new Visitor(world.url), "successor")).toMatch(/connected to another user of the provider/);

  const careful = await signedIn(world, "admin");
  await turnOnTwoFactor(careful);
  await prisma.user.updateMany({ data: { emailVerified: true } });
  const halfway = new Visitor(world.url);
  await halfway.signIn("admin@example.com");
  expect(await signOn(halfway, "admin@example.com")).toMatch(/has two-factor authentication/);
  await signOn(careful, "admin@example.com");
  expect(await signOn(halfway, "admin@example.com")).toBe("/");

  using _another = await addInstallationProvider(world, env);
  await expect(me(visitor)).rejects.toMatchObject(refused("unauthenticated"));
});

test("where it is required, a password only connects it, and a tenant's provider opens no session", async () => {
  const env: Record<string, string> = { SIGNALBOX_OPEN_SIGN_UP: "true" };
  await using world = await createWorld({ env });
  const owner = await signedIn(world, "owner");
  const { link } = await owner.api.accounts.members.invite.mutate({ email: "new@example.com", role: "viewer" });
  using _ofTenant = await addProvider(owner);
  const ada = new Visitor(world.url);
  await signOn(ada, "ada@example.com", { tenant: "acme" });
  env.SIGNALBOX_OIDC_REQUIRED = "true";
  using _provider = await addInstallationProvider(world, env);
  const { entry } = new Visitor(world.url).api.accounts;
  const required = /requires its single sign-on/;

  await expect(me(owner)).rejects.toThrow(required);
  expect((await owner.auth("two-factor/enable", { password: PASSWORD })).status).toBe(401);
  await expect(me(ada)).rejects.toMatchObject(refused("unauthenticated"));
  await expect(signOn(owner, "owner@example.com", { tenant: "acme" })).rejects.toThrow(required);
  await expect(entry.joinAsNew.mutate({ token: tokenIn(link), password: PASSWORD })).rejects.toThrow(required);
  await expect(entry.signUp.mutate({ email: "a@example.com", password: PASSWORD, tenant: "a" })).rejects.toThrow(
    required,
  );
  expect((await world.rest("GET", "/v1/queues")).status).toBe(200);

  await signOn(owner, "owner@example.com");
  expect((await me(owner)).tenants).toMatchObject([{ role: "owner" }]);
  expect(await signOn(owner, "else@example.com", { tenant: "acme" })).toMatch(/somebody other than/);
  await signOn(ada, "ada@example.com");
  await signOn(ada, "ada@example.com", { tenant: "acme" });
  expect(await me(ada)).toMatchObject({ onlyTenant: null, tenants: [{ role: "developer" }] });
});

test.each([
  [{ SIGNALBOX_OIDC_REQUIRED: "true" }, "SIGNALBOX_OIDC_ISSUER: must be set, since SIGNALBOX_OIDC_REQUIRED is"],
  [{ SIGNALBOX_OIDC_ISSUER: "https://login.example" }, "SIGNALBOX_OIDC_CLIENT_ID: must be set"],
  [{ SIGNALBOX_OIDC_ISSUER: "login.example" }, "SIGNALBOX_OIDC_ISSUER: must be an https:// URL"],
])("%j stops the start", (env, cause) => {
  expect(() => readConfig({ databaseUrl: "", secret: "", role: "all", localUrl: "" }, env)).toThrow(cause);
});

test("with no domains named, nobody gets an account without an invitation", async () => {
  const env = { SIGNALBOX_OIDC_DOMAINS: "" };
  await using world = await createWorld({ env });
  using _provider = await addInstallationProvider(world, env);

  expect(await signOn(new Visitor(world.url), "anyone@example.com")).toMatch(/Ask for an invitation/);
});
