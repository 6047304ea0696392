import { expect, test } from "vitest";
import { createWorld } from "../../../test/world.ts";

test("a process is defined, changed, listed with its queues and deleted", async () => {
  await using world = await createWorld();
  await world.queue("jobs", { triggering: { process: "work" } });

  await world.rest("PUT", "/v1/processes/work", { program: "worker", args: ["-v"] });
  await world.rest("PATCH", "/v1/processes/work", { userData: "nightly" });

  expect((await world.rest("GET", "/v1/processes")).body.processes).toMatchObject([
    { name: "work", program: "worker", args: ["-v"], userData: "nightly", queues: ["jobs"] },
  ]);
  await world.rest("DELETE", "/v1/processes/work?force=true");
  expect((await world.rest("GET", "/v1/processes/work")).status).toBe(404);
});

test("a process needs a real endpoint or a program, not both, and someone who manages the whole tenant", async () => {
  await using world = await createWorld();
  const narrow = await world.withToken([{ queues: "jobs", permissions: ["manage"] }]);

  const answers = await Promise.all([
    world.rest("PUT", "/v1/processes/work", { endpoint: "missing" }),
    world.rest("PUT", "/v1/processes/work", { endpoint: "shop", program: "worker" }),
    narrow.rest("PUT", "/v1/processes/work", { program: "worker" }),
  ]);

  expect(answers.map(({ body }) => body.code)).toEqual(["invalid_reference", "invalid_request", "forbidden"]);
});
