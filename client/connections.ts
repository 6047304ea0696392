import http, { type IncomingMessage } from "node:http";
import https from "node:https";
import { urlToHttpOptions } from "node:url";
import { type Connections, type HttpRequest, type HttpResponse, timedOut } from "./http.ts";

const CONNECT_TIMEOUT_MS = 10_000;
/** Load balancers commonly close an idle connection after 60 s, and a request sent in that instant would fail. */
const IDLE_TIMEOUT_MS = 50_000;

/** Uses Node's own HTTP client, which takes a fraction of the CPU that its `fetch` does. */
export function openConnections(server: URL, fixedHeaders: Record<string, string>): Connections {
  const { Agent, request: startRequest } = server.protocol === "https:" ? https : http;
  const agent = new Agent({ keepAlive: true, maxFreeSockets: Number.POSITIVE_INFINITY, timeout: IDLE_TIMEOUT_MS });
  const { hostname, port } = urlToHttpOptions(server);
  const allHeaders = { host: server.host, ...fixedHeaders };

  function send({ method, path, body, signal, timeoutMs }: HttpRequest): Promise<HttpResponse> {
    return new Promise((resolve, reject) => {
      const request = startRequest({ agent, hostname, port, method, path, headers: allHeaders, signal });
      // Node.js works the length out by itself for some methods only, and DELETE is not among them.
      if (body !== undefined) request.setHeader("content-length", Buffer.byteLength(body));
      request.on("socket", (socket) => socket.connecting && socket.setTimeout(CONNECT_TIMEOUT_MS));
      // This limit takes over once the socket has connected.
      request.setTimeout(timeoutMs).on("timeout", () => request.destroy(timedOut()));
      request.on("error", reject).on("response", (response: IncomingMessage) => {
        const chunks: Buffer[] = [];
        response.on("error", reject).on("data", (chunk: Buffer) => chunks.push(chunk));
        response.on("end", () => {
          const text = Buffer.concat(chunks).toString();
          resolve({ status: response.statusCode ?? 0, retryAfter: response.headers["retry-after"], text });
        });
      });
      request.end(body);
    });
  }

  return { send, close: () => agent.destroy() };
}
