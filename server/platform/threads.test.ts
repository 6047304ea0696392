import { expect, onTestFinished, test } from "vitest";
import { refuseTask, waitAtGateTask } from "../../test/thread-tasks.ts";
import { Refusal } from "./errors.ts";
import { Threads } from "./threads.ts";

test("a tenant with more work than there are threads leaves room for another", async () => {
  const threads = new Threads();
  onTestFinished(() => threads.close());
  const [closed, open] = [0, 1].map((value) => new Int32Array(new SharedArrayBuffer(4)).fill(value));
  const busy = Array.from({ length: 20 }, () => threads.run(1, waitAtGateTask, closed));

  expect(await threads.run(2, waitAtGateTask, open)).toBeGreaterThan(0);

  Atomics.notify(closed.fill(1), 0);
  expect(await Promise.all(busy)).toHaveLength(20);
});

test("a refusal in a thread reaches the caller as a refusal", async () => {
  const threads = new Threads();
  onTestFinished(() => threads.close());

  const error = await threads.run(1, refuseTask, "name").catch((thrown) => thrown);

  expect(error).toBeInstanceOf(Refusal);
  expect(error).toMatchObject({ code: "invalid_request", message: "name: is wrong", details: { field: "name" } });
});
