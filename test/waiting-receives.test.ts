import { expect, test } from "vitest";
import { refused, signedIn } from "./visitor.ts";
import { createWorld } from "./world.ts";

async function withWaitingDeveloper(world) {
  const owner = await signedIn(world, "owner");
  const developer = await signedIn(world, "developer");
  const { id } = (await developer.api.accounts.whoami.query({})).actor;
  await world.queue("orders");
  await world.runUntilIdle();
  const waits = new Promise((resolve) => world.services.committer.observe(resolve));
  const answer = developer.api.readers.receive.mutate({ name: "orders", waitSeconds: 60 }).catch((error) => error);
  await waits;
  return { members: owner.api.accounts.members, id, answer };
}

test.each([
  ["removed", (members, id) => members.remove.mutate({ id })],
  ["made a viewer", (members, id) => members.setRole.mutate({ id, role: "viewer" })],
])("a member who is %s while a receive waits is given no message", async (_, change) => {
  await using world = await createWorld();
  const { members, id, answer } = await withWaitingDeveloper(world);

  await change(members, id);
  await world.put("orders", "private");

  expect(await answer).toMatchObject(refused("forbidden"));
  expect(await world.drain("orders")).toMatchObject([{ body: "private", backoutCount: 0 }]);
});

test("a member who may still receive after a change of role is given the message", async () => {
  await using world = await createWorld();
  const { members, id, answer } = await withWaitingDeveloper(world);

  await members.setRole.mutate({ id, role: "admin" });
  await world.put("orders", "welcome");

  expect(await answer).toMatchObject({ messages: [{ body: "welcome" }] });
});
