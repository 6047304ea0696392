import type { KeyPair } from "../../server/identity/tenants/access-key.ts";
import type { Bench, Measure } from "../bench.ts";
import { openExchange, restRequest } from "../load/exchange.ts";
import type { Target } from "../load/generator.ts";
import { KILOBYTE, MATCHING_TOTAL, orderOf } from "../load/order.ts";
import { sqsRequests } from "../load/sqs-request.ts";
import { measureRate } from "../measures/rates.ts";
import type { Tenant } from "../pipelines/tenant.ts";
import type { Figures, Reading } from "../report/figures.ts";
import { judgeRatios } from "../report/targets.ts";
import type { Result } from "./scenario.ts";

interface Shape {
  kilobytes: number;
  count: number;
  connections: number;
}

const SHAPES: Shape[] = [
  { kilobytes: 1, count: 1, connections: 64 },
  { kilobytes: 1, count: 10, connections: 32 },
  { kilobytes: 64, count: 1, connections: 16 },
  { kilobytes: 64, count: 10, connections: 8 },
];

/** The three requests of a message's life. The first two are the same each time, so they are made once. */
interface Cycle {
  send: Buffer;
  receive: Buffer;
  deleteAll(received: Buffer): Buffer;
}

function restCycle(target: Target, body: string, max: number): Cycle {
  const request = (route: string, text: string): Buffer =>
    restRequest(target, `/v1/queues/${target.queue}/${route}`, text);
  const messages = Array.from({ length: max }, () => ({ body, contentType: "application/json" }));
  return {
    send: max === 1 ? request("messages", body) : request("messages/batch", JSON.stringify({ messages })),
    receive: request("receive", JSON.stringify({ max, waitSeconds: 1 })),
    deleteAll(received) {
      const leased: { messages: { receipt: string }[] } = JSON.parse(received.toString());
      return request("ack", JSON.stringify({ receipts: leased.messages.map(({ receipt }) => receipt) }));
    },
  };
}

function sqsCycle({ port, queue: QueueUrl }: Target, keys: KeyPair, MessageBody: string, max: number): Cycle {
  const signed = sqsRequests(port, keys);
  const request = (action: string, entries: object[]): Buffer =>
    max === 1
      ? signed(action, { QueueUrl, ...entries[0] })
      : signed(`${action}Batch`, { QueueUrl, Entries: entries.map((entry, at) => ({ Id: `${at}`, ...entry })) });
  return {
    send: request("SendMessage", Array(max).fill({ MessageBody })),
    receive: signed("ReceiveMessage", { QueueUrl, MaxNumberOfMessages: max, WaitTimeSeconds: 1 }),
    deleteAll(received) {
      const leased: { Messages: { ReceiptHandle: string }[] } = JSON.parse(received.toString());
      return request(
        "DeleteMessage",
        leased.Messages.map(({ ReceiptHandle }) => ({ ReceiptHandle })),
      );
    },
  };
}

/** Each connection sends before it receives, so every receive is full, and the queue must end empty. */
async function measureCycles(
  tenant: Tenant,
  target: Target,
  cycle: Cycle,
  shape: Shape,
  seconds: number,
): Promise<Reading> {
  const reading = await measureRate(tenant.installation.processes, async () => {
    const deadline = performance.now() + seconds * 1000;
    let messages = 0;
    const work = async (): Promise<void> => {
      using exchange = await openExchange(target.port);
      while (performance.now() < deadline) {
        await exchange.send(cycle.send);
        await exchange.send(cycle.deleteAll(await exchange.send(cycle.receive)));
        messages += shape.count;
      }
    };
    await Promise.all(Array.from({ length: shape.connections }, work));
    return messages;
  });
  await tenant.expectDepth(target.queue, 0);
  return reading;
}

export async function sqs(bench: Bench): Promise<Result> {
  const tenant = await bench.freshTenant("signalbox");
  const keys = await tenant.call<KeyPair>("POST", "access-keys", { name: "bench" });
  const figures: Figures = {};
  const verdicts: Result["verdicts"] = [];
  let queues = 0;
  for (const shape of SHAPES) {
    const { kilobytes, count } = shape;
    const body = orderOf(kilobytes * KILOBYTE, MATCHING_TOTAL);
    const measure =
      (cycleOn: (target: Target) => Cycle): Measure =>
      async (seconds) => {
        const target = await tenant.addQueue(`orders-${++queues}`);
        return measureCycles(tenant, target, cycleOn(target), shape, seconds);
      };
    const size = `${kilobytes} KB, ${count} at a time`;
    const contenders = {
      [`REST, ${size}`]: measure((target) => restCycle(target, body, count)),
      [`SQS, ${size}`]: measure((target) => sqsCycle(target, keys, body, count)),
    };
    Object.assign(figures, await bench.inTurns({ share: 0.4 }, contenders));
    verdicts.push(...judgeRatios(figures, `SQS, ${size}`, "rate", { [`REST, ${size}`]: { atLeast: 0.8 } }));
  }
  return { title: "Send, receive and delete: SQS's JSON protocol against REST", figures, verdicts };
}
