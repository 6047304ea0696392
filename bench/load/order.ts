import { randomBytes } from "node:crypto";

/** Stands where the generator writes each message's id, so that a request is built once and reused. */
export const ID_SLOT = "@".repeat(10);
export const KILOBYTE = 1024;
export const MATCHING_TOTAL = 250;

const OPENING = '{"id":"';

const orders = new Map<string, string>();

/** Built once, in the warm-up, because a large order takes long enough to show in a turn. */
export function orderOf(bytes: number, total: number): string {
  const key = `${bytes} ${total}`;
  const order = orders.get(key) ?? buildOrder(bytes, total);
  orders.set(key, order);
  return order;
}

/** A JSON order of exactly `bytes` bytes. Its text is random, so that no store gains by compressing it. */
function buildOrder(bytes: number, total: number): string {
  const head = `${OPENING}${ID_SLOT}","total":${total},"lines":[`;
  const line = (): string => JSON.stringify({ sku: randomText(12), quantity: 2, description: randomText(80) });
  const room = bytes - head.length - '],"note":""}'.length;
  const lines = Array.from({ length: Math.floor(room / (line().length + 1)) }, line).join(",");
  return `${head}${lines}],"note":"${randomText(room - lines.length)}"}`;
}

export function readOrderId(body: Buffer): number {
  return Number(body.toString("latin1", OPENING.length, OPENING.length + ID_SLOT.length));
}

const IN_ITEM = Buffer.from(`"body":${OPENING}`);

/** The orders in the items of a batch. It is not parsed, since the receiver shares the cores with what it measures. */
export function readOrderIds(batch: Buffer): number[] {
  const ids: number[] = [];
  for (let at = batch.indexOf(IN_ITEM); at >= 0; at = batch.indexOf(IN_ITEM, at + 1))
    ids.push(readOrderId(batch.subarray(at + IN_ITEM.length - OPENING.length)));
  return ids;
}

function randomText(length: number): string {
  return randomBytes(length).toString("base64url").slice(0, length);
}
