import { performance } from "node:perf_hooks";
import { openExchange, restRequest } from "./exchange.ts";
import type { Ledger } from "./ledger.ts";
import { ID_SLOT, KILOBYTE, MATCHING_TOTAL, orderOf } from "./order.ts";

/** In a queue's name or a query, stands for a number that goes round from 0 to below the target's `spread`. */
export const SPREAD_SLOT = "#####";
export const BATCH_SIZE = 100;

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
  return restRequest(target, path + (target.query ?? ""), body);
}

export interface Connection extends Disposable {
  put(): Promise<unknown>;
}

let turn = 0;

export async function openConnection(target: Target, template: Buffer): Promise<Connection> {
  const request = Buffer.from(template);
  const idOffsets = [...template.toString("latin1").matchAll(new RegExp(ID_SLOT, "g"))].map((match) => match.index);
  const spreadOffset = template.indexOf(SPREAD_SLOT);
  const exchange = await openExchange(target.port, target.status ?? 201);
  return {
    put(): Promise<unknown> {
      for (const offset of idOffsets) request.write(digits(target.ledger?.issue() ?? 0, ID_SLOT), offset, "latin1");
      const spread = target.pick?.() ?? (target.spread && turn++ % target.spread);
      if (spread !== undefined) request.write(digits(spread, SPREAD_SLOT), spreadOffset, "latin1");
      return exchange.send(request);
    },
    [Symbol.dispose]: exchange[Symbol.dispose],
  };
}

export function digits(value: number, slot: string): string {
  return String(value).padStart(slot.length, "0");
}
