import { once } from "node:events";
import { connect, type Socket } from "node:net";
import { performance } from "node:perf_hooks";
import type { Ledger } from "./ledger.ts";
import { ID_SLOT, KILOBYTE, MATCHING_TOTAL, orderOf } from "./order.ts";
import { readHttp } from "./read-http.ts";

/** In a queue's name or a query, stands for a number that goes round from 0 to below the target's `spread`. */
export const SPREAD_SLOT = "#####";
export const BATCH_SIZE = 100;

const ANSWER_TIMEOUT_MS = 60_000;

export interface Target {
  port: number;
  token: string;
  queue: string;
  query?: string;
  spread?: number;
  /** Gives that number, in place of going round. */
  pick?: () => number;
  /** In place of the queue's. */
  path?: string;
  /** What every request must be answered with. By default, 201. */
  status?: number;
  /** Absent when the messages are meant to stay in the queue. */
  ledger?: Ledger;
}

export interface Shape {
  bytes?: number;
  total?: number;
  batch?: boolean;
}

export type Load = Shape & { connections?: number } & ({ seconds: number } | { messages: number });

export function spreadName(pattern: string, index: number): string {
  return pattern.replace(SPREAD_SLOT, digits(index, SPREAD_SLOT));
}

/** Keeps one request in flight on each connection, and returns how many messages were accepted. */
export async function generate(target: Target, load: Load): Promise<number> {
  const perRequest = load.batch ? BATCH_SIZE : 1;
  const request = buildRequest(target, load);
  const deadline = "seconds" in load ? performance.now() + load.seconds * 1000 : Infinity;
  const limit = "messages" in load ? load.messages : Infinity;
  let sent = 0;
  const work = async (): Promise<void> => {
    using connection = await openConnection(target, request);
    while (sent < limit && performance.now() < deadline) {
      sent += perRequest;
      await connection.put();
    }
  };
  await Promise.all(Array.from({ length: load.connections ?? (load.batch ? 8 : 64) }, work));
  return sent;
}

export function buildRequest(target: Target, shape: Shape): Buffer {
  const order = orderOf(shape.bytes ?? KILOBYTE, shape.total ?? MATCHING_TOTAL);
  const messages = Array.from({ length: BATCH_SIZE }, () => ({ body: order, contentType: "application/json" }));
  const body = shape.batch ? JSON.stringify({ messages }) : order;
  const path = target.path ?? `/v1/queues/${target.queue}/messages${shape.batch ? "/batch" : ""}`;
  const head = [
    `POST ${path}${target.query ?? ""} HTTP/1.1`,
    `host: 127.0.0.1:${target.port}`,
    `authorization: Bearer ${target.token}`,
    "content-type: application/json",
    `content-length: ${body.length}`,
  ];
  return Buffer.from(`${head.join("\r\n")}\r\n\r\n${body}`);
}

export interface Connection extends Disposable {
  put(): Promise<void>;
}

let turn = 0;

export async function openConnection(target: Target, template: Buffer): Promise<Connection> {
  const request = Buffer.from(template);
  const idOffsets = [...template.toString("latin1").matchAll(new RegExp(ID_SLOT, "g"))].map((match) => match.index);
  const spreadOffset = template.indexOf(SPREAD_SLOT);
  const socket: Socket = connect({ host: "127.0.0.1", port: target.port, noDelay: true, timeout: ANSWER_TIMEOUT_MS });
  await once(socket, "connect");

  let answer: PromiseWithResolvers<void> | undefined;
  const expected = `HTTP/1.1 ${target.status ?? 201}`;
  const onAnswer = (head: string, body: Buffer): void => {
    if (head.startsWith(expected)) answer?.resolve();
    else answer?.reject(new Error(`A put was answered with ${head.split("\r\n")[0]}: ${body}`));
  };
  socket.on("data", readHttp(onAnswer));
  socket.on("timeout", () => socket.destroy(new Error(`A put had no answer for ${ANSWER_TIMEOUT_MS / 1000} s.`)));
  socket.on("error", (error) => answer?.reject(error));
  socket.on("close", () => answer?.reject(new Error("The pipeline closed a connection during a put.")));

  return {
    put(): Promise<void> {
      for (const offset of idOffsets) request.write(digits(target.ledger?.issue() ?? 0, ID_SLOT), offset, "latin1");
      const spread = target.pick?.() ?? (target.spread && turn++ % target.spread);
      if (spread !== undefined) request.write(digits(spread, SPREAD_SLOT), spreadOffset, "latin1");
      answer = Promise.withResolvers();
      socket.write(request, (error) => error && answer?.reject(error));
      return answer.promise;
    },
    [Symbol.dispose]: (): void => void socket.destroy(),
  };
}

function digits(value: number, slot: string): string {
  return String(value).padStart(slot.length, "0");
}
