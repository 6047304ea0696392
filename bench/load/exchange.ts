import { once } from "node:events";
import { connect } from "node:net";
import { readHttp } from "./read-http.ts";

const ANSWER_TIMEOUT_MS = 60_000;

export interface Exchange extends Disposable {
  /** Gives the answer's body. Fails unless it has the status that is expected, by default any 2xx. */
  send(request: Buffer): Promise<Buffer>;
}

/** A connection with one request in flight at a time. */
export async function openExchange(port: number, status?: number): Promise<Exchange> {
  const socket = connect({ host: "127.0.0.1", port, noDelay: true, timeout: ANSWER_TIMEOUT_MS });
  await once(socket, "connect");

  let answer: PromiseWithResolvers<Buffer> | undefined;
  const expected = `HTTP/1.1 ${status ?? 2}`;
  const onAnswer = (head: string, body: Buffer): void => {
    if (head.startsWith(expected)) answer?.resolve(body);
    else answer?.reject(new Error(`A request was answered with ${head.split("\r\n")[0]}: ${body}`));
  };
  socket.on("data", readHttp(onAnswer));
  socket.on("timeout", () => socket.destroy(new Error(`A request had no answer for ${ANSWER_TIMEOUT_MS / 1000} s.`)));
  socket.on("error", (error) => answer?.reject(error));
  socket.on("close", () => answer?.reject(new Error("The pipeline closed a connection during a request.")));

  return {
    send(request: Buffer): Promise<Buffer> {
      answer = Promise.withResolvers();
      socket.write(request, (error) => error && answer?.reject(error));
      return answer.promise;
    },
    [Symbol.dispose]: (): void => void socket.destroy(),
  };
}

export function postRequest(path: string, headers: Record<string, string>, body: string): Buffer {
  const lines = Object.entries(headers).map(([name, value]) => `${name}: ${value}\r\n`);
  return Buffer.from(
    `POST ${path} HTTP/1.1\r\n${lines.join("")}content-length: ${Buffer.byteLength(body)}\r\n\r\n${body}`,
  );
}

export function restRequest({ port, token }: { port: number; token: string }, path: string, body: string): Buffer {
  const headers = { host: `127.0.0.1:${port}`, authorization: `Bearer ${token}`, "content-type": "application/json" };
  return postRequest(path, headers, body);
}
