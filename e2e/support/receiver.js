import { EventEmitter, once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
const received = new Map();
const arrivals = new EventEmitter();
/** Webhook receivers on loopback. They run in Cypress's Node process, and end with it. */
export const receiverTasks = {
    async startReceiver(statuses) {
        const requests = [];
        const server = createServer(async (request, response) => {
            const body = await text(request);
            const status = statuses[requests.length] ?? statuses.at(-1) ?? 200;
            requests.push({ path: request.url ?? "/", headers: request.headers, body, status });
            response.writeHead(status).end();
            arrivals.emit("request");
        });
        await once(server.listen(0, "127.0.0.1").unref(), "listening");
        const url = `http://127.0.0.1:${server.address().port}/`;
        received.set(url, requests);
        return url;
    },
    async receivedRequests({ url, count }) {
        const requests = received.get(url);
        if (!requests)
            throw new Error(`No receiver was started at ${url}.`);
        while (requests.length < count)
            await once(arrivals, "request");
        return requests;
    },
};
