import { subscribe } from "node:diagnostics_channel";
import type { Socket } from "node:net";

/** Where the status begins in "HTTP/1.1 100". */
const STATUS_AT = 9;
const [TAB, LF, CR, SPACE, ONE, TWO] = [0x09, 0x0a, 0x0d, 0x20, 0x31, 0x32];
const CONTINUE = Buffer.from(" 100").readInt32BE();
const END_OF_HEAD = Buffer.from("\r\n\r\n").readInt32BE();

/** Follows the status lines and headers of one request's answers, interim (1xx) and final, and stops at the body. */
class AnswerHeads {
  #interim = false;
  #over = false;
  /** How many bytes of the present answer have come, and the last four of them. */
  #count = 0;
  #lastFour = 0;

  /** A line's end that came last in a read. It is kept back until the next byte shows whether the line is folded. */
  #kept: Buffer | undefined;

  /** Gives the bytes that may be passed on. */
  mend(read: Buffer): Buffer {
    const chunk = this.#kept ? Buffer.concat([this.#kept, read]) : read;
    for (let at = chunk.length - read.length; at < chunk.length && !this.#over; at++) {
      const byte = chunk[at] as number;
      if (this.#count === 0 && (byte === CR || byte === LF)) continue;
      const position = this.#count++;
      const folded = (byte === SPACE || byte === TAB) && at >= 2 && chunk[at - 1] === LF;
      this.#lastFour = (this.#lastFour << 8) | byte;
      if (position === STATUS_AT) this.#interim = byte === ONE;
      else if (position === STATUS_AT + 2 && this.#lastFour === CONTINUE) chunk[at] = TWO;
      else if (folded) chunk.fill(SPACE, at - 2, at);
      else if (this.#lastFour === END_OF_HEAD) {
        this.#count = 0;
        this.#over = !this.#interim;
      }
    }
    const lineEnd = this.#count === 0 ? 0 : chunk.at(-1) === CR ? 1 : chunk.at(-1) === LF ? 2 : 0;
    this.#kept = lineEnd > 0 ? chunk.subarray(-lineEnd) : undefined;
    return lineEnd > 0 ? chunk.subarray(0, -lineEnd) : chunk;
  }
}

const connections = new WeakMap<Socket, { heads?: AnswerHeads }>();

// A connection carries one request at a time, so whatever comes after a request is its answer.
subscribe("undici:client:sendHeaders", (event) => {
  const connection = connections.get((event as { socket: Socket }).socket);
  if (connection) connection.heads = new AnswerHeads();
});

/**
 * HTTP has a client accept two things at which undici drops the connection, with no option to do otherwise.
 * So they are rewritten as they arrive:
 * - a "100 Continue" that nobody asked for becomes 102, which undici passes over (RFC 9110, section 15.2);
 * - a header that is folded onto a second line is joined with spaces (RFC 9112, section 5.2).
 */
export function mendAnswers(socket: Socket): Socket {
  const connection: { heads?: AnswerHeads } = {};
  const push = socket.push.bind(socket);
  connections.set(socket, connection);
  socket.push = (chunk: Buffer | null): boolean => {
    return push(chunk && (connection.heads?.mend(chunk) ?? chunk));
  };
  return socket;
}
