import { EventEmitter, once } from "node:events";
import { createServer, type IncomingHttpHeaders } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";

export type ReceivedRequest = { path: string; headers: IncomingHttpHeaders; body: string; status: number };

const received = new Map<string, ReceivedRequest[]>();
const arrivals = new EventEmitter();

/** Webhook receivers on loopback. They run in Cypress's Node process, and end with it. */
export const receiverTasks = {
  async startReceiver(statuses: number[]): Promise<string> {
    const requests: ReceivedRequest[] = [];
    const server = createServer(async (request, response) => {
      const body = await text(request);
      const status = statuses[requests.length] ?? statuses.at(-1) ?? 200;
      requests.push({ path: request.url ?? "/", headers: request.headers, body, status });
      response.writeHead(status).end();
      arrivals.emit("request");
    });
    await once(server.listen(0, "127.0.0.1").unref(), "listening");
    const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
    received.set(url, requests);
    return url;
  },

  async receivedRequests({ url, count }: { url: string; count: number }): Promise<ReceivedRequest[]> {
    const requests = received.get(url);
    if (!requests) throw new Error(`No receiver was started at ${url}.`);
    while (requests.length < count) await once(arrivals, "request");
    return requests;
  },
};
