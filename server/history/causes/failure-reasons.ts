import { queuesOf, runsProgram } from "../../catalog/actions/actions.ts";
import { parseAddress } from "../../catalog/names.ts";
import { splitReason } from "../../engine/messages/release-reason.ts";
import { resolveName } from "../../engine/routing/resolve-name.ts";
import { calleeOf } from "./callee.ts";
import type { Reason } from "./cause.ts";
import { type EventOf, eventsOf, type Facts, type Stay } from "./facts.ts";
import { type Offer, offer } from "./fix.ts";
import { editRule } from "./rule-reasons.ts";
import { clause, times } from "./wording.ts";

type Failure = EventOf<"attempt" | "actionFailed" | "runEnded" | "backedOut">;

export function reader({ by, address }: EventOf<"received">): string {
  return address ? `${by} from ${address}` : by;
}

function callFailed(facts: Facts, stay: Stay, attempt: EventOf<"attempt">): Reason {
  const { webhookId, status, cause, detail, split, batch } = attempt;
  const alike = eventsOf(stay, "attempt").filter(
    (it) => it.webhookId === webhookId && it.status === status && it.cause === cause && it.split === split,
  );
  const often = alike.length > 1 ? `${alike.length > 5 ? "," : ""} ${times(alike.length)}` : "";
  const failed = cause === "item" ? `refused it${often}` : `failed${often} (${cause})`;
  const what = status && !cause ? `answered ${status}${often}` : `${failed}: ${clause(detail ?? "No answer.")}`;
  const shared = batch && batch.size > 1 && !cause ? ` to its batch of ${batch.size}` : "";
  const { named, edit } = calleeOf(facts, attempt);
  if (cause === "token")
    return {
      kind: "tokenFailed",
      because: `${named} had no access token${often}: ${clause(detail ?? "")}`,
      fixes: edit,
    };
  // The stored detail is also read by the customer, and so says nothing of the operator's settings.
  const guarded = cause === "blocked" && attempt.endpoint === undefined && stay.subscription?.settings.customer;
  const advice = guarded ? "; the operator can allow it in SIGNALBOX_ALLOW_CUSTOMER_NETWORKS" : "";
  return { kind: "callFailed", because: `${named} ${what}${shared}${advice}`, fixes: edit };
}

/** What, as things now stand, keeps a put to this address from being taken. */
export function routeFixes({ viewer, states }: Facts, manager: string, address: string): Offer[] {
  const route = resolveName(viewer.catalog, manager, address);
  if (route.kind === "noRoute") {
    const target = parseAddress(address, manager);
    if (target.manager !== manager) return [offer("addChannel", { name: target.manager, manager })];
    const named = viewer.catalog.find("queue", target.name, manager);
    return [offer(named ? "editQueue" : "addQueue", target)].filter(() => viewer.mayPeek(target));
  }
  const { queue, via } = route;
  const inhibited = [...via, queue].filter(({ settings }) => !settings.putEnabled);
  const full = (states.get(queue.id)?.depth ?? 0) >= queue.settings.maxDepth ? [queue] : [];
  return [
    ...inhibited
      .filter((it) => viewer.mayPeek(it))
      .map((it) => offer(it.settings.type === "topic" ? "allowPublishing" : "allowPuts", it)),
    ...full.filter((it) => viewer.mayPeek(it)).map((it) => offer("editQueue", it)),
  ];
}

/** The queues that a rule's action puts to. */
export function targetsOf({ viewer }: Pick<Facts, "viewer">, rule: string | null): string[] {
  return queuesOf(viewer.catalog.find("rule", rule ?? "")?.settings.action);
}

function actionFailed(facts: Facts, { rule, manager, detail }: EventOf<"actionFailed">): Reason {
  const fixes = targetsOf(facts, rule).flatMap((address) => routeFixes(facts, manager, address));
  const runs = runsProgram(facts.viewer.catalog.find("rule", rule ?? "")?.settings.action) && fixes.length === 0;
  const because = `the action of the rule "${rule}" failed: ${clause(detail)}`;
  return { kind: runs ? "programFailed" : "putRefused", because, fixes: [...fixes, ...editRule(facts, rule)] };
}

function backedOut(stay: Stay, backout: EventOf<"backedOut">): Reason {
  const last = eventsOf({ events: stay.events.slice(0, stay.events.indexOf(backout)) }, "received").at(-1);
  const what = backout.cause === "released" ? "released it" : "let its lease run out";
  const [, said] = splitReason(backout.detail ?? "");
  const because = `its reader${last ? `, ${reader(last)},` : ""} ${what} (backout ${backout.backoutCount})${said ? `, saying ${said}` : ""}`;
  return { kind: "backedOut", because, fixes: [] };
}

function isFailure(event: Failure): boolean {
  if (event.type === "attempt") return !event.delivered;
  if (event.type === "runEnded") return event.outcome !== "succeeded" && event.outcome !== "stopped";
  // A rollback is the result of an action's failure, which has an event of its own.
  return event.type !== "backedOut" || event.cause !== "rolledBack";
}

/** The last failure. One whose action later succeeded is passed over, unless `evenIfResolved`. */
export function lastFailure(facts: Facts, stay: Stay, evenIfResolved = false): Reason | undefined {
  const successes = eventsOf(stay, "attempt", "sent").filter((it) =>
    it.type === "sent" ? it.as !== "command" : it.delivered,
  );
  const resolved = (event: Failure): boolean =>
    "rule" in event &&
    successes.some(
      (it) =>
        it.rule === event.rule && it.trigger === event.trigger && stay.events.indexOf(it) > stay.events.indexOf(event),
    );
  const failure = eventsOf(stay, "attempt", "actionFailed", "runEnded", "backedOut").findLast(
    (event) => isFailure(event) && (evenIfResolved || !resolved(event)),
  );
  switch (failure?.type) {
    case "attempt":
      return callFailed(facts, stay, failure);
    case "actionFailed":
      return actionFailed(facts, failure);
    case "runEnded":
      return { kind: "programFailed", because: clause(failure.summary), fixes: [] };
    case "backedOut":
      return backedOut(stay, failure);
  }
}
