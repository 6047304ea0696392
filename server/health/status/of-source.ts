import { counted } from "../../../common/counted.ts";
import type { Definition } from "../../catalog/kinds.ts";
import type { Facts } from "./facts.ts";
import type { Condition } from "./states.ts";

function lastRequest({ refused, acceptedAt }: Facts, { id, updatedAt }: Definition<"source">): Condition {
  const tally = refused.get(id)?.acceptedSince ? undefined : refused.get(id);
  const at = tally?.lastAt ?? acceptedAt.get(id);
  if (at === undefined) return { state: "untried", summary: "It has no request on record yet." };
  if (updatedAt > at) {
    const summary = `It ${tally ? "refused" : "accepted"} its latest request, and has had none since its settings changed.`;
    return { state: "untried", summary, since: updatedAt };
  }
  if (!tally) return { state: "accepting", summary: "It accepted its latest request.", since: at };
  const others = tally.lastDay > 1 ? `, and ${counted(tally.lastDay, "request")} in the last day` : "";
  return { state: "refusing", summary: `It refused its latest request${others}. ${tally.cause}`, since: tally.lastAt };
}

export function sourceConditions(facts: Facts, source: Definition<"source">): Condition[] {
  const last = lastRequest(facts, source);
  if (source.sealed || last.state === "refusing") return [last];
  return [{ state: "needsSecret", summary: "It refuses every request until it has its provider's secret." }];
}
