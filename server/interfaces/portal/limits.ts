import type { Definition } from "../../catalog/kinds.ts";
import { limitAttempts } from "../../identity/accounts/limit-attempts.ts";
import { PortalRefusal } from "./refusals.ts";
import type { Visitor } from "./visit.ts";

const PERIODS = { minute: 60_000, day: 86_400_000 };
/** A process that dies during a recovery keeps the customer from another for at most this long. */
const RECOVERY_MS = 5 * 60_000;

type Allowance = Partial<Record<keyof typeof PERIODS, number>>;

/** For each customer, across all its links and all processes. The daily ones bound what is stored for good or for long. */
function allowancesOf({ settings }: Definition<"customer">) {
  return {
    requests: { minute: 600 },
    changes: { minute: 20, day: 500 },
    // A deleted endpoint stays in every process's memory for as long as history names it.
    "new endpoints": { day: Math.max(20, 2 * settings.maxSubscriptions) },
    "looks at secrets": { minute: 20, day: 500 },
    "test events": { minute: 10 },
    "events sent again": { minute: 60, day: 1000 },
    recoveries: { minute: 20, day: 500 },
  } satisfies Record<string, Allowance>;
}

type Spending = keyof ReturnType<typeof allowancesOf>;

/** What this process has found to be used up, so that a flood is refused without a write. */
const usedUp = new WeakMap<Definition<"customer">, Map<string, number>>();

function tooMany(limit: string, waitMs: number): PortalRefusal {
  const retryAfterSeconds = Math.ceil(waitMs / 1000);
  const wait = waitMs <= PERIODS.minute ? `${retryAfterSeconds} s` : `${Math.ceil(waitMs / 3_600_000)} h`;
  return new PortalRefusal("rate_limited", `The limit is ${limit}. Try again in ${wait}.`, { retryAfterSeconds });
}

/** Counts one more, or refuses. Call the result to give it back. */
export async function spend({ services, customer }: Visitor, what: Spending): Promise<() => Promise<unknown>> {
  const refusedUntil = usedUp.get(customer) ?? new Map<string, number>();
  usedUp.set(customer, refusedUntil);
  const counted: (() => Promise<void>)[] = [];
  for (const [period, most] of Object.entries(allowancesOf(customer)[what]) as [keyof Allowance, number][]) {
    const limit = `${most} ${what} a ${period}`;
    const knownWaitMs = (refusedUntil.get(limit) ?? 0) - services.clock.now();
    if (knownWaitMs > 0) throw tooMany(limit, knownWaitMs);
    const subject = `customer ${customer.id}: ${what} a ${period}`;
    const refusal = (waitMs: number): PortalRefusal => {
      refusedUntil.set(limit, services.clock.now() + waitMs);
      return tooMany(limit, waitMs);
    };
    counted.push(await limitAttempts(services, [[subject, most, PERIODS[period]]], refusal));
  }
  return () => Promise.all(counted.map((giveBack) => giveBack()));
}

/** Runs one of the customer's recoveries, unless another is under way in any process. */
export async function asOnlyRecovery<T>(visitor: Visitor, recover: () => Promise<T>): Promise<T> {
  await spend(visitor, "recoveries");
  const end = await limitAttempts(
    visitor.services,
    [[`customer ${visitor.customer.id}: recovering`, 1, RECOVERY_MS]],
    () => new PortalRefusal("conflict", "Another recovery is under way. Try again when it has ended."),
  );
  return recover().finally(end);
}
