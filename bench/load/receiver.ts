import type { Socket } from "node:net";
import type { SecureContext } from "node:tls";
import { Webhook } from "standardwebhooks";
import { listen } from "../machine/listen.ts";
import { Ledger } from "./ledger.ts";
import { readOrderId, readOrderIds } from "./order.ts";
import { readHttp } from "./read-http.ts";

export const ANSWER = Buffer.from("HTTP/1.1 204 No Content\r\nkeep-alive: timeout=600\r\n\r\n");
const REFUSAL = Buffer.from("HTTP/1.1 503 Service Unavailable\r\ncontent-length: 0\r\nkeep-alive: timeout=600\r\n\r\n");
/** The reference library hashes in JavaScript: checking every call would measure the receiver. */
const VERIFY_ONE_IN = 1000;

let calls = 0;

export interface Receiver {
  url: string;
  ledger: Ledger;
  /** The signing secret, which a pipeline may learn only after it has been given the URL. */
  secret: string;
  onCall?: (head: string, socket: Socket) => void;
}

export interface Behaviour {
  /** Those of several receivers that account together. */
  ledger?: Ledger;
  secret?: string;
  /** Which of a message's copies it gets. */
  copy?: number;
  secureContext?: SecureContext;
  /** How long it takes to answer. */
  delayMs?: number;
  /** It answers every call with 503. */
  isDown?: boolean;
}

export async function startReceiver(resources: AsyncDisposableStack, behaviour: Behaviour = {}): Promise<Receiver> {
  const { ledger = new Ledger(), secret = "", copy, secureContext, delayMs, isDown } = behaviour;
  const answer = isDown ? REFUSAL : ANSWER;
  const serve = (socket: Socket): void => {
    const take = (head: string, body: Buffer): void => {
      const ids = head.includes("signalbox-batch-size") ? readOrderIds(body) : [readOrderId(body)];
      if (!isDown) for (const id of ids) ledger.arrive(id, copy);
      if (delayMs) setTimeout(() => socket.write(answer), delayMs);
      else socket.write(answer);
      receiver.onCall?.(head, socket);
      if (calls++ % VERIFY_ONE_IN === 0) verify(receiver, head, body);
    };
    socket.on("data", readHttp(take));
  };
  const port = await listen(resources, serve, secureContext);
  const receiver: Receiver = { url: `${secureContext ? "https" : "http"}://127.0.0.1:${port}/`, ledger, secret };
  return receiver;
}

function verify({ secret, ledger }: Receiver, head: string, body: Buffer): void {
  const headers = Object.fromEntries(head.split("\r\n").map((line) => line.split(": ")));
  try {
    new Webhook(secret).verify(body, headers);
  } catch (cause) {
    ledger.fail(new Error("A webhook's signature did not verify.", { cause }));
  }
}
