import { expect, test } from "vitest";
import { forgetExpired } from "../../server/identity/accounts/forget-expired.ts";
import { FORMER_TENANT_MS } from "../../server/identity/accounts/former-tenants.ts";
import { finishDeletions } from "../../server/identity/operator/delete-tenant.ts";
import { signedIn, tokenIn, type Visitor } from "../../test/visitor.ts";
import { createWorld } from "../../test/world.ts";
import { standingIn } from "./standing.ts";

/** The heading of the page that they get at one of the tenant's addresses, or their role if it opens. */
async function told({ api }: Visitor): Promise<string> {
  const standing = standingIn("acme", await api.accounts.me.query({}));
  return "closed" in standing ? standing.closed.title : standing.membership.role;
}

test("a person is told that they were removed or have left, or that their tenant was suspended or deleted", async () => {
  await using world = await createWorld();
  await world.addTenant("other");
  const operator = await signedIn(world, "owner", { operator: true, tenant: "other" });
  const admin = await signedIn(world, "admin");
  const viewer = await signedIn(world, "viewer");
  const { members } = admin.api.accounts;

  await members.remove.mutate({ id: (await viewer.api.accounts.whoami.query({})).actor.id });
  expect(await told(viewer)).toBe("You were removed from acme");
  const { link } = await members.invite.mutate({ email: "viewer@example.com", role: "developer" });
  await viewer.api.accounts.entry.join.mutate({ token: tokenIn(link) });
  expect(await told(viewer)).toBe("developer");
  expect((await viewer.api.accounts.me.query({})).formerTenants).toEqual([]);
  await viewer.api.accounts.members.leave.mutate({ name: "acme" });
  expect(await told(viewer)).toBe("You have left acme");

  await operator.api.operator.changeTenant.mutate({ name: "acme", suspended: true });
  expect(await told(admin)).toBe("The operator has suspended acme");
  await operator.api.operator.deleteTenant.mutate({ name: "acme" });
  await finishDeletions(world.services);
  expect(await told(admin)).toBe("The tenant acme was deleted");
  expect(await told(operator)).toBe("You are not a member of acme");

  await forgetExpired(world.services);
  expect(await told(admin)).toBe("The tenant acme was deleted");
  await world.services.prisma.formerTenant.updateMany({
    data: { at: new Date(world.services.clock.now() - FORMER_TENANT_MS - 1000) },
  });
  await forgetExpired(world.services);
  expect(await told(admin)).toBe("You are not a member of acme");
});
