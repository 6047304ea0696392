import { randomBytes, randomInt } from "node:crypto";
import type { Mode } from "../pipelines/pipeline.ts";
import { secureContext } from "./certificate.ts";
import { SPREAD_SLOT, type Target } from "./generator.ts";
import { Ledger } from "./ledger.ts";
import { type Behaviour, startReceiver } from "./receiver.ts";

export const FAN_OUT = 10;
export const CUSTOMERS = 1000;
export const CUSTOMER = `c-${SPREAD_SLOT}`;
const [FASTEST_MS, SLOWEST_MS] = [50, 200];

/** The receivers that one of a pipeline's modes calls. */
export interface Endpoints {
  urls: string[];
  /** In base64. */
  secret: string;
  /** How puts are addressed to them, and accounted for. */
  addressing: Pick<Target, "query" | "pick"> & { ledger: Ledger };
}

const isDown = (customer: number): boolean => customer % 50 === 25;

function behaviourOfCustomer(customer: number): Behaviour {
  const delayMs = FASTEST_MS + ((SLOWEST_MS - FASTEST_MS) * customer) / CUSTOMERS;
  return { secureContext, delayMs: Math.round(delayMs), isDown: isDown(customer) };
}

export async function startEndpoints(resources: AsyncDisposableStack, mode: Mode): Promise<Endpoints> {
  const secret = randomBytes(24).toString("base64");
  const ledger = new Ledger(mode === "copies" || mode === "calls" ? FAN_OUT : 1);
  const behaviours =
    mode === "internet"
      ? Array.from({ length: CUSTOMERS }, (_, customer) => behaviourOfCustomer(customer))
      : Array.from({ length: ledger.copies }, (_, copy) => ({ copy }));
  const receivers = await Promise.all(behaviours.map((it) => startReceiver(resources, { ...it, ledger, secret })));
  const pick = (): number => {
    const customer = randomInt(CUSTOMERS);
    if (isDown(customer)) ledger.excuseLatest();
    return customer;
  };
  const addressing = mode === "internet" ? { ledger, query: `?customer=${CUSTOMER}`, pick } : { ledger };
  return { urls: receivers.map(({ url }) => url), secret, addressing };
}
