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
  // As a flat list, headers are written as they are, without being copied into a map first.
  const fixed = Object.entries({ host: server.host, ...fixedHeaders }).flat();

  function send({ method, path, body, signal, timeoutMs }: HttpRequest): Promise<HttpResponse> {
    return new Promise((resolve, reject) => {
      const headers = [...fixed, "content-length", `${Buffer.byteLength(body ?? "")}`];
      const request = startRequest({ agent, hostname, port, method, path, headers });
      if (signal) {
        const abort = (): void => void request.destroy(signal.reason);
        signal.addEventListener("abort", abort);
        request.on("close", () => signal.removeEventListener("abort", abort));
      }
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
