import { STATUS_CODES } from "node:http";
import type { Socket } from "node:net";
import { Refusal } from "../../platform/errors.ts";
import { problemOf } from "../api/problem.ts";

export const MAX_HEADER_BYTES = 64 * 1024;
export const REQUEST_SECONDS = 300;
export const HEADERS_SECONDS = 60;
/** Closing at once would reset a connection that is still sending, and its client would never see the answer. */
const LINGER_MS = 2000;

function refusalOf({ code, message }: NodeJS.ErrnoException): Refusal {
  if (code === "HPE_HEADER_OVERFLOW")
    return new Refusal("headers_too_large", `The URL and headers can be at most 64 KiB (${MAX_HEADER_BYTES} bytes).`);
  if (code === "ERR_HTTP_REQUEST_TIMEOUT") {
    const times = `Its headers must arrive within ${HEADERS_SECONDS} s, and all of it within ${REQUEST_SECONDS} s.`;
    return new Refusal("invalid_request", `The request came too slowly. ${times}`);
  }
  return new Refusal("invalid_request", `The request is not valid HTTP/1.1. ${message}.`);
}

/** Answers what Node could not read as a request. */
export function refuseConnection(error: NodeJS.ErrnoException, socket: Socket): void {
  if (socket.writableEnded) return;
  if (!socket.writable) return void socket.destroy();
  const problem = problemOf(refusalOf(error));
  const body = JSON.stringify(problem);
  const head = [
    `HTTP/1.1 ${problem.status} ${STATUS_CODES[problem.status]}`,
    "content-type: application/problem+json",
    `content-length: ${Buffer.byteLength(body)}`,
    "connection: close",
  ];
  socket.end(`${head.join("\r\n")}\r\n\r\n${body}`);
  setTimeout(() => socket.destroy(), LINGER_MS).unref();
}
