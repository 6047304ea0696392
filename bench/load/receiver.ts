import type { Socket } from "node:net";
import { Webhook } from "standardwebhooks";
import { listen } from "../machine/listen.ts";
import { Ledger } from "./ledger.ts";
import { readOrderId, readOrderIds } from "./order.ts";
import { readHttp } from "./read-http.ts";

export const ANSWER = Buffer.from("HTTP/1.1 204 No Content\r\nkeep-alive: timeout=600\r\n\r\n");
/** The reference library hashes in JavaScript: checking every call would measure the receiver. */
const VERIFY_ONE_IN = 1000;

export interface Receiver {
  url: string;
  ledger: Ledger;
  /** The signing secret, which a pipeline may learn only after it has been given the URL. */
  secret: string;
  onCall?: (head: string, socket: Socket) => void;
}

export async function startReceiver(resources: AsyncDisposableStack): Promise<Receiver> {
  let calls = 0;
  const port = await listen(resources, (socket: Socket): void => {
    const answer = (head: string, body: Buffer): void => {
      if (head.includes("signalbox-batch-size")) for (const id of readOrderIds(body)) receiver.ledger.arrive(id);
      else receiver.ledger.arrive(readOrderId(body));
      socket.write(ANSWER);
      receiver.onCall?.(head, socket);
      if (calls++ % VERIFY_ONE_IN === 0) verify(receiver, head, body);
    };
    socket.on("data", readHttp(answer));
  });
  const receiver: Receiver = { url: `http://127.0.0.1:${port}/`, ledger: new Ledger(), secret: "" };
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
