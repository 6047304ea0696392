import { randomUUID } from "node:crypto";
import { BATCH_SIZE } from "../../load/generator.ts";
import { BATCH_WAIT_MS, type Deliver, type Message } from "./peer.ts";
import type { Call } from "./signed-webhooks.ts";

const CLOSE_ITEM = Buffer.from("}");

function bodyOf(messages: Message[]): Buffer {
  const items = messages.flatMap(({ id, body }, index) => [
    Buffer.from(`${index === 0 ? "" : ","}{"id":"${id}","body":`),
    typeof body === "string" ? Buffer.from(body) : body,
    CLOSE_ITEM,
  ]);
  return Buffer.concat([Buffer.from('{"data":['), ...items, Buffer.from("]}")]);
}

/** Joins messages into calls in Signalbox's format. Each message is done when its batch's call is. */
export function inBatches(call: Call): Deliver {
  let gathered: Message[] = [];
  let sent = Promise.withResolvers<unknown>();
  let timer: NodeJS.Timeout | undefined;

  function send(): void {
    clearTimeout(timer);
    sent.resolve(call({ id: randomUUID(), body: bodyOf(gathered) }, { "signalbox-batch-size": `${gathered.length}` }));
    gathered = [];
    sent = Promise.withResolvers();
  }

  return (message) => {
    const { promise } = sent;
    if (gathered.push(message) === 1) timer = setTimeout(send, BATCH_WAIT_MS);
    if (gathered.length === BATCH_SIZE) send();
    return promise;
  };
}
