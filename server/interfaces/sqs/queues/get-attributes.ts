import { countMessages } from "../../../engine/queues/count-messages.ts";
import { queueArn, queueOfUrl } from "../queue-address.ts";
import { type Attributes, showSettings } from "./attributes.ts";
import { createdAt, findQueue, type QueueCall } from "./find-queue.ts";
import { unknownAttribute } from "./refusals.ts";

const COUNTS = {
  ApproximateNumberOfMessages: "waiting",
  ApproximateNumberOfMessagesNotVisible: "leased",
  ApproximateNumberOfMessagesDelayed: "later",
} as const;

function seconds(milliseconds: number): string {
  return `${Math.floor(milliseconds / 1000)}`;
}

export async function getQueueAttributes(
  call: QueueCall,
  url: string,
  names: string[],
): Promise<{ Attributes?: Attributes }> {
  const ref = queueOfUrl(call, url);
  const queue = findQueue(call, ref);
  const values = showSettings(call, queue);
  values.set("QueueArn", queueArn(call, ref.name)).set("LastModifiedTimestamp", seconds(queue.updatedAt));
  const all = names.includes("All");
  const asked = (name: string): boolean => all || names.includes(name);
  if (asked("CreatedTimestamp")) values.set("CreatedTimestamp", seconds(await createdAt(call, queue)));
  if (Object.keys(COUNTS).some(asked)) {
    const counts = await countMessages(call.services, queue);
    for (const [name, key] of Object.entries(COUNTS)) values.set(name, `${counts[key]}`);
  }
  const unknown = names.find((name) => name !== "All" && !values.has(name));
  if (unknown !== undefined) throw unknownAttribute(unknown);
  const shown = [...values].flatMap(([name, value]) => (asked(name) && value !== undefined ? [[name, value]] : []));
  return shown.length > 0 ? { Attributes: Object.fromEntries(shown) } : {};
}
