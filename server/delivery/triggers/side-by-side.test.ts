import { expect, test } from "vitest";
import { createWorld } from "../../../test/world.ts";

test("triggers do not wait for one whose endpoint hangs, to call, to forward or to retry", async () => {
  await using world = await createWorld();
  await world.queue("copies");
  for (const name of ["hangs", "fine", "flaky"])
    await world.webhookTrigger({ queue: "q", name, endpoint: { timeoutSeconds: 300 } });
  await world.api.rules.put.mutate({ name: "copy", action: { type: "forward", queues: ["copies"] } });
  await world.api.triggers.put.mutate({ name: "copy", queue: "q", rules: ["copy"] });
  const callsTo = (path: string) => world.receiver.requests.filter((request) => request.path === path);
  world.receiver.respond = ({ path }) =>
    path === "/hangs" ? "hold" : path === "/flaky" && callsTo(path).length === 1 ? 500 : 204;

  await world.put("q", "one");
  await world.receiver.received(3);
  // Each turn gives the server a second, and a commit's time to use it.
  while (callsTo("/flaky").length < 2) {
    world.clock.advance(1000);
    await world.receive("q");
  }
  expect([await world.depth("q"), await world.depth("copies")]).toEqual([1, 1]);
  callsTo("/hangs")[0].response.end();
  await world.runUntilIdle();

  expect(world.receiver.requests.map(({ path }) => path).toSorted()).toEqual(["/fine", "/flaky", "/flaky", "/hangs"]);
  expect([await world.depth("q"), await world.depth("copies")]).toEqual([0, 1]);
});
