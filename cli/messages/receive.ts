import { bytesOf, type Message } from "../../client/index.ts";
import { connect } from "../connect.ts";
import { interrupted } from "../interrupted.ts";
import { oneLine, plain, write } from "../output/print.ts";

export interface ReceiveCommandOptions {
  manager?: string;
  max?: number;
  waitSeconds?: number;
  leaseSeconds?: number;
  follow?: boolean;
  ack: boolean;
  raw?: boolean;
  json?: boolean;
}

const MOST_AT_ONCE = 100;
const FOLLOW_WAIT_SECONDS = 20;

function rendered(message: Message, { json, raw }: ReceiveCommandOptions): Buffer[] {
  if (json) return [Buffer.from(`${oneLine(JSON.stringify(message))}\n`)];
  const body = process.stdout.isTTY ? Buffer.from(plain(bytesOf(message).toString())) : bytesOf(message);
  return raw ? [body] : [body, Buffer.from("\n")];
}

/** A message is acked only after it has been written out. */
export async function receive(queue: string, options: ReceiveCommandOptions): Promise<void> {
  const { manager, leaseSeconds, follow, max = follow ? Number.POSITIVE_INFINITY : 1 } = options;
  const waitSeconds = follow ? FOLLOW_WAIT_SECONDS : options.waitSeconds;
  const client = connect();
  const signal = interrupted();
  for (let left = max; left > 0 && !signal.aborted; ) {
    const wanted = { manager, leaseSeconds, waitSeconds, signal, max: Math.min(left, MOST_AT_ONCE) };
    const messages = await client
      .receive(queue, wanted)
      .catch((error) => (signal.aborted ? [] : Promise.reject(error)));
    if (messages.length === 0 && !follow) return;
    await write(Buffer.concat(messages.flatMap((message) => rendered(message, options))));
    const receipts = messages.map(({ receipt }) => receipt);
    if (options.ack) await client.ack(queue, receipts, { manager });
    left -= messages.length;
  }
}
