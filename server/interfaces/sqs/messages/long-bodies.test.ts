import { expect, test } from "vitest";
import { createSqsWorld } from "../../../../test/sqs.ts";
import { contentTypeOf } from "./crossing.ts";

const lines = Array.from({ length: 2000 }, (_, n) => ({ n, note: "é" }));

test("a long body and one that a rule made from it each come with their own digest", async () => {
  await using world = await createSqsWorld();
  const [QueueUrl, onward] = [await world.user.createQueue("orders"), await world.user.createQueue("onward")];
  await world.api.rules.put.mutate({ name: "shorten", action: { type: "forward", queues: ["onward"], body: "{}" } });
  await world.api.triggers.put.mutate({ name: "shorten", queue: "orders", processing: "peek", rules: ["shorten"] });
  const MessageBody = JSON.stringify(lines);

  await world.sqs.sendMessage({ QueueUrl, MessageBody });
  await world.runUntilIdle();

  // AWS's client refuses a message whose digest is wrong.
  expect((await world.sqs.receiveMessage({ QueueUrl })).Messages).toMatchObject([{ Body: MessageBody }]);
  expect((await world.sqs.receiveMessage({ QueueUrl: onward })).Messages).toMatchObject([{ Body: "{}" }]);
});

test.each([
  ["an array", JSON.stringify(lines), "application/json"],
  ["an indented object", `${JSON.stringify({ lines }, null, 2)}\n`, "application/json"],
  ["a value on each line", lines.map((line) => JSON.stringify(line)).join("\r\n"), "text/plain"],
  ["a log", "[INFO] started [ok]".repeat(2000), "text/plain"],
  ["cut off", JSON.stringify(lines).slice(0, -4), "text/plain"],
])("a long body that is %s has its content type", (_, body, type) => {
  expect(contentTypeOf(body)).toContain(type);
});
