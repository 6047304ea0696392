import http from "node:http";
import https from "node:https";
import { text } from "node:stream/consumers";
import { setTimeout } from "node:timers/promises";
import { bytesOf, type Message, type Signalbox, SignalboxError } from "../../client/index.ts";
import { connect } from "../connect.ts";
import { UsageError } from "../exit-codes.ts";
import { interrupted } from "../interrupted.ts";
import { printJson, printText, tell } from "../output/print.ts";

interface ListenOptions {
  forward?: string;
  takeOver?: boolean;
  stop?: boolean;
  json?: boolean;
}

const RETRY_MS = 500;
/**
 * Matches an answer that reports a failed item. In listen mode a batch has one item, so there is no need to read which.
 */
const NAMES_FAILED_ITEM = /"batchItemFailures"\s*:\s*\[\s*[^\s\]]/;

interface SignedCall {
  url: string;
  method: string;
  headers: string[];
}

interface Answer {
  status: number;
  body: string;
}

function ifMissing(error: unknown): undefined {
  if (error instanceof SignalboxError && error.code === "not_found") return undefined;
  throw error;
}

/** Makes the server hold the endpoint's webhooks, and gives the queue that it holds them on. */
async function holdWebhooks({ api }: Signalbox, name: string, url: string, takeOver = false): Promise<string> {
  const endpoint = await api.endpoints.get.query({ name }).catch(ifMissing);
  if (endpoint && !endpoint.listen && !takeOver) {
    throw new UsageError(`"${name}" delivers to ${endpoint.url}. To send its webhooks here instead, add --take-over.`);
  }
  const queue = { name: `LISTEN.${name}` };
  if (!(await api.queues.get.query(queue).catch(ifMissing)))
    await api.queues.put.mutate({ ...queue, order: "fifo", description: `Webhooks of "${name}" for signalbox listen` });
  if (!endpoint) {
    const { secret } = await api.endpoints.put.mutate({ name, url, listen: true });
    tell(`Made the endpoint "${name}". Its signing secret is ${secret}`);
  } else if (!endpoint.listen) await api.endpoints.patch.mutate({ name, listen: true });
  return queue.name;
}

/** It uses Node's own client, since undici and `fetch` fail at an unrequested "100 Continue". */
function send({ url, method, headers }: SignedCall, body: Uint8Array, signal: AbortSignal): Promise<Answer> {
  return new Promise((resolve, reject) => {
    const { request } = url.startsWith("https:") ? https : http;
    // Node adds no header to a list of names and values.
    const all = ["host", new URL(url).host, "content-length", `${body.length}`, ...headers];
    request(url, { method, headers: all, signal }, (response) =>
      text(response)
        .catch(() => "")
        .then((body) => resolve({ status: response.statusCode as number, body })),
    )
      .on("error", reject)
      .end(body);
  });
}

/** While nothing listens at the URL it waits, which costs the webhook no attempt. */
async function deliver(
  client: Signalbox,
  name: string,
  to: string,
  held: Message,
  signal: AbortSignal,
): Promise<Answer> {
  for (let tries = 0; ; tries++) {
    const call = await client.api.listen.sign.mutate({ name, messageId: held.id, url: to });
    try {
      return await send(call, bytesOf(held), signal);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "ECONNREFUSED") throw error;
      if (tries === 0) tell(`Nothing listens at ${to} yet. Waiting for it.`);
      await setTimeout(RETRY_MS, undefined, { signal });
    }
  }
}

export async function listen(name: string, { forward, takeOver, stop, json }: ListenOptions): Promise<void> {
  if (stop) {
    const { url } = await connect().api.endpoints.patch.mutate({ name, listen: false });
    return tell(`"${name}" delivers to ${url} again. Webhooks that were held stay on their queue.`);
  }
  if (!forward || !/^https?:$/.test(URL.parse(forward)?.protocol ?? ""))
    throw new UsageError("Say where to deliver, as in --forward http://localhost:4000/webhooks.");
  const client = connect();
  const signal = interrupted();
  const queue = await holdWebhooks(client, name, forward, takeOver);
  tell(`Forwarding the webhooks of "${name}" to ${forward}. While this is not running, they wait on "${queue}".`);

  async function handle(held: Message, lost: AbortSignal): Promise<void> {
    const { status, body } = await deliver(client, name, forward as string, held, AbortSignal.any([signal, lost]));
    const { "webhook-id": webhookId, "signalbox-message-id": messageId } = held.headers;
    const at = new Date().toISOString();
    await (json ? printJson({ at, status, webhookId, messageId }) : printText(`${at}  ${status}  ${webhookId}`));
    if (status >= 300) throw new Error(`The local server answered ${status}.`);
    if (held.headers["signalbox-batch-size"] && NAMES_FAILED_ITEM.test(body))
      throw new Error("The local server named the batch's item as failed.");
  }
  const onError = (error: unknown, held?: Message): void => {
    if (!signal.aborted) tell(`${(error as Error).message}${held ? " The webhook will be tried again." : ""}`);
  };
  const releaseReason = (error: unknown): string =>
    signal.aborted ? "signalbox listen was stopped." : (error as Error).message;
  await client.consume(queue, handle, { concurrency: 1, signal, onError, releaseReason });
}
