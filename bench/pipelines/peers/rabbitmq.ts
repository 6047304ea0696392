import { connect } from "amqplib";
import { serve } from "./front.ts";
import { type Deliver, type Message, type Peer, QUEUE } from "./peer.ts";

/** Enough to keep every webhook connection busy while acknowledgements travel. */
const PREFETCH = 500;

await serve(async (url: string): Promise<Peer> => {
  // Two connections, so that flow control on the publisher never holds up the consumer's acknowledgements.
  const publisher = await (await connect(url, { noDelay: true })).createConfirmChannel();
  const consumer = await (await connect(url, { noDelay: true })).createChannel();
  await publisher.assertQueue(QUEUE, { durable: true, arguments: { "x-queue-type": "quorum" } });

  const put = ({ id, body }: Message): Promise<void> =>
    new Promise((resolve, reject) => {
      const content = typeof body === "string" ? Buffer.from(body) : body;
      publisher.sendToQueue(QUEUE, content, { persistent: true, messageId: id }, (error) =>
        error ? reject(error) : resolve(),
      );
    });

  async function consume(deliver: Deliver, prefetch: number): Promise<void> {
    await consumer.prefetch(prefetch);
    await consumer.consume(QUEUE, async (message) => {
      if (!message) return;
      await deliver({ id: message.properties.messageId, body: message.content });
      consumer.ack(message);
    });
  }

  return {
    put,
    putMany: (messages) => Promise.all(messages.map(put)),
    deliverSideBySide: (deliver) => consume(deliver, PREFETCH),
    // A quorum queue logs the acknowledgement before it hands out the next message.
    deliverOneAtATime: (deliver) => consume(deliver, 1),
    close: () => consumer.close(),
  };
});
