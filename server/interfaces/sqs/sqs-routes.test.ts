import { expect, test } from "vitest";
import { createSqsWorld } from "../../../test/sqs.ts";

test("smoke", async () => {
  await using world = await createSqsWorld();
  const QueueUrl = await world.user.createQueue("orders");
  await world.advance(3600);
  await world.sqs.sendMessage({ QueueUrl, MessageBody: "a\r\n<b>" });
  console.log(await world.user.raw("query", "ReceiveMessage", { QueueUrl }));
  await expect(world.sqs.getQueueUrl({ QueueName: "no" })).rejects.toMatchObject({ name: "QueueDoesNotExist" });
});
