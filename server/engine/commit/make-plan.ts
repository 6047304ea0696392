import type { Queryable } from "../../platform/database.ts";
import type { Delivery } from "../messages/delivery.ts";
import type { CommitContext } from "./commit-context.ts";
import { appointGroupHeads } from "./group-heads.ts";
import { handOver } from "./hand-over.ts";
import { Ledger, type Page } from "./ledger.ts";
import type { Pending } from "./operation.ts";
import type { Snapshot } from "./snapshot.ts";

export interface Plan {
  ledger: Ledger;
  /** In the order of the batch. */
  results: unknown[];
  failures: Map<Pending, unknown>;
  handed: Map<Page, Delivery[]>;
}

function close(context: CommitContext, ledger: Ledger): Plan["handed"] {
  for (const page of ledger.pages.values()) if (page.rows.size > 0) appointGroupHeads(ledger, page);
  const { writes } = ledger;
  for (const { stored, state } of ledger.pages.values()) {
    if (stored) for (const hook of ledger.hooks) hook.closing?.(ledger, state);
  }
  if (ledger.writes !== writes) for (const page of ledger.pages.values()) appointGroupHeads(ledger, page);
  const handed: Plan["handed"] = new Map();
  for (const [id, page] of ledger.pages) handed.set(page, handOver(ledger, page, context.claimants.get(id)));
  return handed;
}

/** Applies the batch's operations in order, as often as it takes to know all that they ask for. */
export async function makePlan(
  context: CommitContext,
  database: Queryable,
  snapshot: Snapshot,
  batch: Pending[],
): Promise<Plan> {
  // Those that failed half-way. The plan is made again without them.
  const spoilt = new Map<Pending, unknown>();
  for (;;) {
    const ledger = new Ledger(snapshot, context);
    const failures = new Map(spoilt);
    const spoiltBefore = spoilt.size;
    const results = batch.map((pending) => {
      if (spoilt.has(pending)) return undefined;
      const { writes } = ledger;
      try {
        return pending.operation.apply(ledger);
      } catch (error) {
        failures.set(pending, error);
        if (ledger.writes !== writes && !snapshot.lacking && spoilt.size === spoiltBefore) spoilt.set(pending, error);
        return undefined;
      }
    });
    if (spoilt.size > spoiltBefore) {
      if (snapshot.lacking) await snapshot.supply(database);
      continue;
    }
    const handed = close(context, ledger);
    if (!snapshot.lacking) return { ledger, results, failures, handed };
    await snapshot.supply(database);
  }
}
