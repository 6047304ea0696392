import { afterAll, beforeAll, expect, test } from "vitest";
import { everyRow } from "../../../test/every-row.ts";
import { CLIENT, startIdentityProvider } from "../../../test/identity-provider.ts";
import { withClaims } from "../../../test/oidc-server.ts";
import { addProvider, begin, changeProvider, comeBack, logInAt, signOn } from "../../../test/sign-on.ts";
import { PASSWORD, refused, signedIn, tokenIn, Visitor } from "../../../test/visitor.ts";
import { createWorld, type World } from "../../../test/world.ts";
import { changeTenant } from "../../catalog/change-tenant.ts";
import { deleteTenant, finishDeletions } from "../operator/delete-tenant.ts";
import { findTenant } from "../operator/find-tenant.ts";
import { Scope } from "../tenants/scope.ts";
import { stopRequiringProvider } from "./change-provider.ts";
import { SIGN_ON_MS } from "./reach.ts";

let world: World;
beforeAll(async () => {
  world = await createWorld({ env: { SIGNALBOX_ALLOW_NETWORKS: "" } });
});
afterAll(() => world[Symbol.asyncDispose]());

const browser = (): Visitor => new Visitor(world.url);
const whoami = ({ api }: Visitor) => api.accounts.whoami.query({});

/** A tenant with an owner, to which alone the operator has opened loopback, and its provider. */
async function team(tenant: string) {
  const client = await world.addTenant(tenant);
  await changeTenant(world.services, "test", { name: tenant, allowNetworks: ["127.0.0.0/8"] });
  const email = `owner-of-${tenant}@example.com`;
  const owner = (await signedIn(world, "owner", { email, tenant })).tab(tenant);
  const provider = await addProvider(owner);
  const settings = owner.api.accounts.singleSignOn;
  return {
    ...{ client, owner, email, provider, settings, home: `/t/${tenant}` },
    enter: (user: string, visitor = browser()) => signOn(visitor, user, { tenant }),
    seen: async () => ({ version: (await settings.get.query({})).provider?.version }),
    [Symbol.dispose]: () => void provider[Symbol.dispose](),
  };
}

test("people join with the default role or that of their invitation, and are then known by their subject", async () => {
  using it = await team("joining");
  const [ada, guest] = [browser(), browser()];

  expect(await it.enter("ada@example.com", ada)).toBe(it.home);
  const first = await whoami(ada);
  expect(first).toMatchObject({ tenant: "joining", role: "developer", actor: { name: "ada@example.com" } });
  await ada.api.accounts.tokens.create.mutate({ name: "hers" });
  expect(JSON.stringify(await it.owner.api.accounts.tokens.list.query({}))).toContain('"createdBy":"ada@example.com"');

  it.provider.claims.set("ada@example.com", { email: "renamed@example.com", email_verified: true });
  await it.enter("ada@example.com", ada);
  expect((await whoami(ada)).actor).toEqual(first.actor);
  it.provider.claims.set("newcomer", { email: "Ada@example.com", email_verified: true });
  expect(await it.enter("newcomer")).toMatch(/ada@example.com is another user of the provider/);

  expect(await it.enter("guest@notexample.com")).toMatch(/not in a domain that may join/);
  await it.owner.api.accounts.members.invite.mutate({ email: "guest@notexample.com", role: "viewer" });
  await it.enter("guest@notexample.com", guest);
  expect((await whoami(guest)).role).toBe("viewer");
  expect(await it.owner.api.accounts.members.list.query({})).toMatchObject({
    members: [{ email: "ada@example.com", hasAccount: false }, { connected: true }, { connected: false }],
    invitations: [],
  });
  await changeProvider(it.owner, { defaultRole: null });
  expect(await it.enter("bob@example.com")).toMatch(/bob@example.com is not a member/);
});

test("an address that is not verified joins nothing, and one that is not marked only if the owner trusts it", async () => {
  using it = await team("verifying");
  const enterWith = (claims: Record<string, unknown>): Promise<string> => {
    const user = `user ${it.provider.claims.size}`;
    it.provider.claims.set(user, { email: `${it.provider.claims.size}@example.com`, ...claims });
    return it.enter(user);
  };

  expect(await enterWith({ email_verified: false })).toMatch(/has not verified 0@example.com/);
  expect(await enterWith({ email_verified: "false" })).toMatch(/has not verified/);
  expect(await enterWith({})).toMatch(/does not say whether 2@example.com is verified/);
  expect(await enterWith({ email: undefined })).toMatch(/must send the claim email\./);
  expect(await enterWith({ email: "\u212Aim@example.com", email_verified: true })).toMatch(/no email address/);
  expect((await it.owner.api.accounts.members.list.query({})).members).toHaveLength(1);
  expect(await enterWith({ xms_edov: true })).toBe(it.home);
  await changeProvider(it.owner, { trustEmail: true });
  expect(await enterWith({})).toBe(it.home);
  expect(await enterWith({ email_verified: false })).toMatch(/has not verified/);
});

test("a wrong issuer, audience, expiry, nonce or signature is refused with its cause", async () => {
  using it = await team("checking");
  const { rewrites } = it.provider;
  const visitor = browser();
  const enterWith = (change: (idToken: string) => string): Promise<string> => {
    rewrites.set("/token", (body) => ({ ...body, id_token: change(String(body.id_token)) }));
    return it.enter("ada@example.com", visitor);
  };
  const claiming = (claims: object): Promise<string> => enterWith((token) => withClaims(token, claims));

  expect(await claiming({ iss: "https://other.example" })).toMatch(/from the issuer "https:\/\/other.example"/);
  expect(await claiming({ aud: "another" })).toMatch(/for the client "another"/);
  expect(await claiming({ exp: 1 })).toMatch(/has expired/);
  expect(await claiming({ nonce: "another" })).toMatch(/nonce is wrong/);
  const forged = (token: string): string =>
    withClaims(token, { sub: "eve" }).replace(/[^.]+$/, token.split(".")[2] ?? "");
  expect(await enterWith(forged)).toMatch(/signature verification failed/);
  rewrites.clear();
  const back = new URL(await logInAt(await begin(visitor, { tenant: "checking" }), "ada@example.com"));
  back.searchParams.set("iss", "https://other.example");
  expect(await comeBack(visitor, back.href)).toMatch(/unexpected "iss" \(issuer\)/);
  expect(await it.enter("", visitor)).toMatch(/refused the sign-in: "access_denied: The user gave up"/);
  await expect(whoami(visitor)).rejects.toMatchObject(refused("unauthenticated"));
  expect(await claiming({})).toBe(it.home);

  const describing = (changes: object): Promise<string> => {
    rewrites.set("/.well-known/openid-configuration", (body) => ({ ...body, ...changes }));
    return it.enter("ada@example.com");
  };
  await expect(describing({ issuer: "https://other.example" })).rejects.toThrow(/names its issuer as/);
  await expect(changeProvider(it.owner, CLIENT)).rejects.toMatchObject({ data: { problem: { field: "issuer" } } });
  await expect(describing({ authorization_endpoint: "javascript:void 0" })).rejects.toThrow(/authorization_endpoint/);
  it.provider.down = true;
  await expect(describing({})).rejects.toThrow(/answered 503/);
});

test("an answer counts once, in the browser that asked, at its own provider's address, and leads nowhere else", async () => {
  using it = await team("binding");
  const [ada, other] = [browser(), browser()];
  const answer = async (): Promise<string> => logInAt(await begin(ada, { tenant: "binding" }), "ada@example.com");

  const url = await answer();
  expect(await comeBack(other, url)).toMatch(/not begun in this browser/);
  await begin(other, { tenant: "binding" });
  expect(await comeBack(other, url)).toMatch(/not for this browser's latest sign-in/);
  expect(await comeBack(ada, url)).toBe(it.home);
  expect(await comeBack(ada, url)).toMatch(/has ended/);
  expect(await comeBack(ada, (await answer()).replace(/callback\/\d+/, "callback"))).toMatch(/from another provider/);

  const goingTo = (next: string): Promise<string> => signOn(ada, "ada@example.com", { tenant: "binding", next });
  expect(await goingTo("/t/binding/queues?search=a")).toBe("/t/binding/queues?search=a");
  for (const next of ["//other.example", "/\\other.example", "https://other.example/"])
    expect(await goingTo(next)).toBe("/");
  expect((await ada.auth("sso/begin", { tenant: "binding" }, { origin: "https://other.example" })).status).toBe(403);
});

test("a provider neither opens nor occupies the account of somebody who is, or will be, in a second tenant", async () => {
  using it = await team("first");
  const second = await signedIn(world, "owner", { email: "boss@example.com" });
  const [asBoss, asEve, eve] = [browser(), browser(), browser()];

  await it.enter("boss@example.com", asBoss);
  expect((await whoami(asBoss)).actor.id).not.toBe((await whoami(second)).actor.id);
  await expect(whoami(asBoss.tab("acme"))).rejects.toMatchObject(refused("forbidden"));
  expect((await second.api.accounts.me.query({})).tenants).toMatchObject([{ name: "acme" }]);

  await it.enter("eve@example.com", asEve);
  const { token: hers } = await asEve.api.accounts.tokens.create.mutate({ name: "hers" });
  const { link } = await second.api.accounts.members.invite.mutate({ email: "eve@example.com", role: "admin" });
  const token = tokenIn(link);
  await expect(asEve.api.accounts.entry.join.mutate({ token })).rejects.toThrow(/opens that tenant and nothing else/);
  await eve.api.accounts.entry.joinAsNew.mutate({ token, password: PASSWORD });
  await it.enter("eve@example.com", asEve);
  await expect(whoami(asEve.tab("acme"))).rejects.toMatchObject(refused("forbidden"));

  // She herself can bring the two together, and even then the provider opens only its own tenant.
  await eve.signIn("eve@example.com");
  await it.enter("eve@example.com", eve);
  expect((await eve.api.accounts.me.query({})).tenants.map(({ name }) => name)).toEqual(["first", "acme"]);
  expect(JSON.stringify(await eve.tab("first").api.accounts.tokens.list.query({}))).toContain(hers.slice(-4));
  await it.enter("eve@example.com", asEve);
  expect(await asEve.api.accounts.me.query({})).toMatchObject({ onlyTenant: "first", tenants: [{ name: "first" }] });

  await deleteTenant(world.services, (await findTenant(world.services, "first")).id, "test");
  await expect(asEve.api.accounts.me.query({})).rejects.toMatchObject(refused("unauthenticated"));
  await finishDeletions(world.services);
  expect(await world.services.prisma.user.count({ where: { name: "boss@example.com" } })).toBe(1);
  expect((await whoami(eve)).tenant).toBe("acme");
});

test("the portal links that a member made go on working when their own account takes over their place", async () => {
  using it = await team("linking");
  const [asZoe, zoe] = [browser(), browser()];
  await it.enter("zoe@example.com", asZoe);
  await asZoe.api.topics.put.mutate({ name: "events" });
  await asZoe.api.customers.put.mutate({ name: "shop" });
  const { id } = await asZoe.api.portalAdmin.createLink.mutate({ name: "shop" });

  await signedIn(world, "viewer", { email: "zoe@example.com" });
  await zoe.signIn("zoe@example.com");
  await it.enter("zoe@example.com", zoe);

  expect(await zoe.tab("linking").api.portalAdmin.links.query({ name: "shop" })).toMatchObject({ links: [{ id }] });
});

test("a member who was removed comes back by an invitation only, whatever their address or subject", async () => {
  using it = await team("removing");
  const { members } = it.owner.api.accounts;
  const ada = browser();
  await it.enter("ada@example.com", ada);
  const bob = await signedIn(world, "viewer", { email: "bob@example.com", tenant: "removing" });
  for (const member of [ada, bob]) await members.remove.mutate({ id: (await whoami(member)).actor.id });

  await expect(whoami(ada)).rejects.toMatchObject(refused("forbidden"));
  expect(await it.enter("bob@example.com")).toMatch(/was removed from it/);
  it.provider.claims.set("ada@example.com", { email: "renamed@example.com", email_verified: true });
  expect(await it.enter("ada@example.com")).toMatch(/was removed from it/);
  await members.invite.mutate({ email: "renamed@example.com", role: "viewer" });
  await it.enter("ada@example.com", ada);
  expect((await whoami(ada)).role).toBe("viewer");
});

test("only an owner who has been through the provider can require it, which stops passwords and not tokens", async () => {
  using it = await team("requiring");
  const member = await signedIn(world, "viewer", { email: "member@example.com", tenant: "requiring" });
  const connecting = { tenant: "requiring", keepAccount: true };

  expect(await it.enter(it.email)).toMatch(/has an account here. Sign in to it once/);
  expect(await signOn(it.owner, "else@example.com", connecting)).toMatch(/somebody other than owner-of-requiring/);
  await expect(it.settings.require.mutate(await it.seen())).rejects.toThrow(/Sign in through the provider first/);
  await signOn(it.owner, it.email, connecting);
  await it.settings.require.mutate(await it.seen());

  await expect(whoami(member)).rejects.toThrow(/"requiring" requires its single sign-on/);
  expect((await member.api.accounts.me.query({})).tenants).toMatchObject([{ needsSignOn: true }]);
  expect((await it.client.rest("GET", "/v1/queues")).status).toBe(200);
  await signOn(member, "member@example.com", connecting);
  expect((await whoami(member)).role).toBe("viewer");
  const { version = null } = await it.seen();
  await expect(it.settings.remove.mutate({ version })).rejects.toThrow(/Stop requiring/);

  const limited = browser();
  await it.enter("member@example.com", limited);
  world.clock.advance(SIGN_ON_MS);
  await expect(whoami(limited)).rejects.toMatchObject(refused("unauthenticated"));
  await expect(whoami(it.owner)).rejects.toThrow(/requires its single sign-on/);
  const { id } = await findTenant(world.services, "requiring");
  await stopRequiringProvider(world.services, Scope.ofSystem(id, "operator"), version);
  expect((await whoami(it.owner)).role).toBe("owner");
});

test("another issuer ends the old one's sessions and subjects, and is never sent its secret", async () => {
  using it = await team("moving");
  const [ada, limitedOwner, late] = [browser(), browser(), browser()];
  await it.enter("ada@example.com", ada);
  const { actor } = await whoami(ada);
  await it.enter(it.email, it.owner);
  await it.enter(it.email, limitedOwner);
  const underWay = await logInAt(await begin(late, { tenant: "moving" }), "ada@example.com");
  const stale = await it.seen();
  using next = await startIdentityProvider([(await it.settings.get.query({})).redirectUri]);
  const moved = { ...CLIENT, issuer: `${next.issuer}/.well-known/openid-configuration` };

  await expect(changeProvider(limitedOwner, moved)).rejects.toThrow(/lock yourself out/);
  await expect(changeProvider(it.owner, { issuer: next.issuer })).rejects.toThrow(/clientSecret: is needed/);
  expect(next.requests).toBe(0);
  await changeProvider(it.owner, moved);

  await expect(it.settings.remove.mutate(stale)).rejects.toMatchObject(refused("precondition_failed"));
  await expect(whoami(ada)).rejects.toMatchObject(refused("unauthenticated"));
  expect(await comeBack(late, underWay)).toMatch(/changed during this sign-in/);
  next.claims.set(it.email, { email: "ada@example.com", email_verified: true });
  await it.enter(it.email, ada);
  expect((await whoami(ada)).actor).toEqual(actor);
  await it.settings.remove.mutate(await it.seen());
  await expect(whoami(ada)).rejects.toMatchObject(refused("unauthenticated"));
});

test("settings that cannot work are refused, calls are guarded, and the secret is never shown or stored as it is", async () => {
  using it = await team("saving");
  const saving = (changes: Parameters<typeof changeProvider>[1]) => expect(changeProvider(it.owner, changes)).rejects;

  await saving({ clientSecret: "wrong" }).toThrow(/does not accept the client ID and secret/);
  await saving({ domains: [] }).toThrow(/domains: must name at least one domain/);
  await saving({ issuer: "http://login.example" }).toThrow(/issuer: must be an https/);
  await saving({ ...CLIENT, issuer: world.receiver.url }).toThrow(/does not describe an OpenID Connect provider/);
  await changeProvider(it.owner, CLIENT);
  const { entries } = await it.owner.api.accounts.audit.query({ search: "singleSignOn" });
  expect(entries).toMatchObject([{ after: { secretChanged: true } }, { action: "singleSignOn.created" }]);
  const { sealed } = await world.services.prisma.signOnProvider.findFirstOrThrow({
    where: { tenant: { name: "saving" } },
  });
  const shown = JSON.stringify([entries, await it.settings.get.query({})]);
  expect(shown).not.toContain(sealed);
  expect(shown + (await everyRow(world))).not.toContain(CLIENT.clientSecret);

  const visitor = browser();
  const spent = new URL(await logInAt(await begin(visitor, { tenant: "saving" }), "ada@example.com"));
  spent.searchParams.set("code", "wrong");
  it.provider.rewrites.set("/token", (body) => ({ ...body, error_description: `Sent ${CLIENT.clientSecret}` }));
  expect(await comeBack(visitor, spent.href)).toContain("invalid_grant: Sent [secret]");

  await changeTenant(world.services, "test", { name: "saving", removeNetworks: ["127.0.0.0/8"] });
  const { requests } = it.provider;
  await expect(it.enter("ada@example.com")).rejects.toThrow(/is a loopback address/);
  await saving(CLIENT).toThrow(/is a loopback address/);
  expect(it.provider.requests).toBe(requests);
});
