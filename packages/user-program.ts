// What packages.test.ts compiles and runs in a project that has signalbox-client and nothing else, not even Node's types.
import {
  bytesOf,
  type Inputs,
  type Message,
  Signalbox,
  SignalboxError,
  verifyWebhook,
  type Webhook,
} from "signalbox-client";

interface Given {
  url: string;
  token: string;
  /** A queue that does not exist yet. */
  queue: string;
  secret: string;
  webhook: Webhook;
}

function failureOf(error: unknown): string {
  return error instanceof SignalboxError ? error.code : String(error);
}

export async function run({ url, token, queue, secret, webhook }: Given): Promise<object> {
  const signalbox = new Signalbox({ url, token });
  const settings: Inputs["queues"]["put"] = { name: queue, maxDepth: 10 };
  await signalbox.api.queues.put.mutate(settings);
  await Promise.all(["Zoë", Uint8Array.of(255, 0), { total: 1 }].map((body) => signalbox.send(queue, body)));

  const received: Message[] = await signalbox.receive(queue, { max: 2 });
  await signalbox.ack(
    queue,
    received.map(({ receipt }) => receipt),
  );
  const stop = new AbortController();
  const handle = (message: Message): void => {
    received.push(message);
    stop.abort();
  };
  await signalbox.consume(queue, handle, { signal: stop.signal });

  const outcome = {
    bodies: received.map((message) => [...bytesOf(message)]),
    name: (await signalbox.api.queues.get.query({ name: queue })).name,
    // @ts-expect-error A depth is a number.
    wrongInput: await signalbox.api.queues.put.mutate({ name: queue, maxDepth: "deep" }).catch(failureOf),
    missing: await signalbox.send("missing", "").catch(failureOf),
    webhookId: verifyWebhook(secret, webhook),
    forged: await (async () => verifyWebhook(secret, { ...webhook, body: "forged" }))().catch(failureOf),
  };
  await signalbox.close();
  return outcome;
}
