import { expect, test } from "vitest";
import { MailServer } from "../../../test/mail-server.ts";
import { PASSWORD, refused, signedIn, tokenIn, Visitor } from "../../../test/visitor.ts";
import { createWorld } from "../../../test/world.ts";

const idOf = async ({ api }: Visitor): Promise<string> => (await api.accounts.whoami.query({})).actor.id;

test("an invitation arrives by mail, is hidden from the admin, and makes one account with its role", async () => {
  await using smtp = await MailServer.start();
  await using world = await createWorld({ env: { SIGNALBOX_SMTP_URL: smtp.url } });
  const admin = await signedIn(world, "admin");

  expect(await admin.api.accounts.members.invite.mutate({ email: "New@example.com", role: "viewer" })).toEqual({
    link: null,
  });
  const mail = await smtp.received(1);
  expect(mail).toEqual({ to: ["new@example.com"], text: expect.stringContaining(`${world.url}/invitation?token=`) });

  const guest = new Visitor(world.url);
  const accept = () => guest.api.accounts.entry.joinAsNew.mutate({ token: tokenIn(mail.text), password: PASSWORD });
  await accept();
  await guest.signIn("new@example.com");
  expect(await guest.api.accounts.whoami.query({})).toMatchObject({
    tenant: "acme",
    role: "viewer",
    permissions: ["peek"],
  });
  await expect(accept()).rejects.toMatchObject(refused("not_found"));
});

test("without mail the admin gets the link, which opens no account that exists", async () => {
  await using world = await createWorld();
  await world.addTenant("other");
  const admin = await signedIn(world, "admin");
  const invited = await signedIn(world, "owner", { tenant: "other" });
  const token = tokenIn(
    (await admin.api.accounts.members.invite.mutate({ email: "owner@example.com", role: "developer" })).link,
  );

  const { joinAsNew, join, reset } = admin.api.accounts.entry;
  await expect(joinAsNew.mutate({ token, password: "chosen by the admin" })).rejects.toMatchObject(refused("conflict"));
  await expect(reset.mutate({ token, password: "chosen by the admin" })).rejects.toMatchObject(refused("not_found"));
  await expect(join.mutate({ token })).rejects.toMatchObject(refused("forbidden"));

  await invited.api.accounts.entry.join.mutate({ token });
  expect((await invited.api.accounts.me.query({})).tenants.map(({ role }) => role)).toEqual(["owner", "developer"]);
});

test("an admin can neither make an owner nor touch one, and a removed admin's invitations end with them", async () => {
  await using world = await createWorld();
  const owner = await signedIn(world, "owner");
  const admin = await signedIn(world, "admin");
  const { invite, setRole, remove } = admin.api.accounts.members;
  const forbidden = refused("forbidden");

  await expect(invite.mutate({ email: "new@example.com", role: "owner" })).rejects.toMatchObject(forbidden);
  await expect(setRole.mutate({ id: await idOf(admin), role: "owner" })).rejects.toMatchObject(forbidden);
  await expect(setRole.mutate({ id: await idOf(owner), role: "viewer" })).rejects.toMatchObject(forbidden);
  await expect(remove.mutate({ id: await idOf(owner) })).rejects.toMatchObject(forbidden);

  await invite.mutate({ email: "alias@example.com", role: "admin" });
  await owner.api.accounts.members.remove.mutate({ id: await idOf(admin) });
  await expect(admin.api.queues.list.query({})).rejects.toMatchObject(forbidden);
  expect((await owner.api.accounts.members.list.query({})).invitations).toEqual([]);
});

test("of two owners who leave at once, one must stay", async () => {
  await using world = await createWorld();
  const owners = [await signedIn(world, "owner"), await signedIn(world, "owner", { email: "second@example.com" })];

  const left = await Promise.allSettled(owners.map(({ api }) => api.accounts.members.leave.mutate({ name: "acme" })));
  expect(left.filter(({ status }) => status === "rejected")).toMatchObject([{ reason: refused("conflict") }]);
});
