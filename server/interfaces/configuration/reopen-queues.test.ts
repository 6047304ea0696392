import { expect, test } from "vitest";
import { kill } from "../../../test/faults.ts";
import { createWorld } from "../../../test/world.ts";
import type { Server } from "../../main.ts";

test("a server that dies during an apply leaves no queue inhibited but those that a person had", async () => {
  await using world = await createWorld();
  await world.queue("OLD");
  await world.queue("SHUT", { putEnabled: false });
  await world.put("OLD", "1");
  const doomed = await world.addProcess("web");
  const server = world.servers.pop() as Server;
  let killed: ReturnType<typeof kill> | undefined;
  server.services.settingsFollowers.unshift(async ({ changes }) => {
    if (changes.some(({ after }) => !after)) killed = kill(server);
    await killed;
    return undefined;
  });
  const putEnabled = async (name: string) => (await world.api.queues.get.query({ name })).putEnabled;

  await expect(
    doomed.api.configuration.import.mutate({ file: "version: 1", prune: true, purge: true }),
  ).rejects.toThrow();
  await (await killed)?.gone;
  expect(await putEnabled("OLD")).toBe(false);
  const reopened = Promise.withResolvers<void>();
  world.services.settingsFollowers.push(async () => reopened.resolve);
  await world.advance(31);
  await reopened.promise;

  expect([await putEnabled("OLD"), await putEnabled("SHUT")]).toEqual([true, false]);
});
