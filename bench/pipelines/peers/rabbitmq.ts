import { type ConsumeMessage, connect } from "amqplib";
import { serve } from "./front.ts";
import { type Deliver, type Message, type Peer, QUEUE, RETRY_SECONDS } from "./peer.ts";

/** Enough to keep every webhook connection busy while acknowledgements travel. */
const PREFETCH = 500;
/** Messages expire from it back into the main queue. */
const RETRIES = "retries";

await serve(async (url: string): Promise<Peer> => {
  // Two connections, so that flow control on the publisher never holds up the consumer's acknowledgements.
  const publisher = await (await connect(url, { noDelay: true })).createConfirmChannel();
  const consumer = await (await connect(url, { noDelay: true })).createChannel();
  const quorum = { durable: true, arguments: { "x-queue-type": "quorum" } };
  await publisher.assertQueue(QUEUE, quorum);
  const comeBack = { messageTtl: RETRY_SECONDS * 1000, deadLetterExchange: "", deadLetterRoutingKey: QUEUE };
  await publisher.assertQueue(RETRIES, { ...quorum, ...comeBack });

  const publish = (queue: string, { id, body, to }: Message): Promise<void> =>
    new Promise((resolve, reject) => {
      const content = typeof body === "string" ? Buffer.from(body) : body;
      const properties = { persistent: true, messageId: id, type: to?.toString() };
      publisher.sendToQueue(queue, content, properties, (error) => (error ? reject(error) : resolve()));
    });

  /** In the order of their arrival. */
  const unacknowledged = new Set<ConsumeMessage>();
  const done = new Set<ConsumeMessage>();

  /** One acknowledgement covers all that are done from the oldest on, and the rest have their own. */
  function acknowledgeDone(): void {
    let last: ConsumeMessage | undefined;
    for (const message of unacknowledged) {
      if (!done.delete(message)) break;
      unacknowledged.delete(message);
      last = message;
    }
    if (last) consumer.ack(last, true);
    for (const message of done) {
      unacknowledged.delete(message);
      consumer.ack(message);
    }
    done.clear();
  }

  async function consume(deliver: Deliver, prefetch: number): Promise<void> {
    await consumer.prefetch(prefetch);
    await consumer.consume(QUEUE, async (message) => {
      if (!message) return;
      unacknowledged.add(message);
      const { messageId: id, type = 0 } = message.properties;
      await deliver({ id, body: message.content, to: Number(type) });
      if (done.add(message).size === 1) setImmediate(acknowledgeDone);
    });
  }

  return {
    put: (message) => publish(QUEUE, message),
    putMany: (messages) => Promise.all(messages.map((message) => publish(QUEUE, message))),
    putForLater: (message) => publish(RETRIES, message),
    deliverSideBySide: (deliver, atOnce = PREFETCH) => consume(deliver, atOnce),
    // A quorum queue logs the acknowledgement before it hands out the next message.
    deliverOneAtATime: (deliver) => consume(deliver, 1),
    async close(): Promise<void> {
      acknowledgeDone();
      await consumer.close();
    },
  };
});
