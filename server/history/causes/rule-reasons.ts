import { triggersOn } from "../../catalog/watched-queue.ts";
import { whyNot } from "../timeline/explain-rules.ts";
import type { Reason } from "./cause.ts";
import { type EventOf, eventsOf, type Facts, type Stay } from "./facts.ts";
import { type Offer, offer } from "./fix.ts";
import { clause, listed } from "./wording.ts";

type Verdict = EventOf<"verdict">;

/** The latest verdict of each rule of each trigger. */
export function latestVerdicts(stay: Stay): Verdict[] {
  return [...new Map(eventsOf(stay, "verdict").map((it) => [`${it.trigger} ${it.rule}`, it])).values()];
}

export function editRule({ viewer }: Facts, name: string | null): Offer[] {
  return name && viewer.catalog.find("rule", name) ? [offer("editRule", { name })] : [];
}

/** Which condition was false, on what value. */
function falseCondition({ viewer }: Facts, { rule, version, conditions }: Verdict): string {
  const culprit = conditions.find(({ result }) => result !== "true");
  const edited = viewer.catalog.find("rule", rule)?.revision === version ? "" : ` (version ${version})`;
  return culprit
    ? `in the rule "${rule}"${edited}, ${whyNot(culprit).replace(/\.$/, "")}`
    : `the rule "${rule}" did not match`;
}

/**
 * The rules that did not match, ordered by how many of their conditions held. The first is most likely the one that was
 * meant to match.
 */
export function nearestMisses(stay: Stay): Verdict[] {
  const held = ({ conditions }: Verdict): number => conditions.filter(({ result }) => result === "true").length;
  return latestVerdicts(stay)
    .filter(({ result }) => result === "notMatched")
    .sort((a, b) => held(b) - held(a));
}

/** Each miss that is explained, and how many more there were. */
export function listMisses(facts: Facts, stay: Stay): string {
  const more = new Map(eventsOf(stay, "moreVerdicts").map(({ trigger, count }) => [trigger, count]));
  const unlisted = more.values().reduce((sum, count) => sum + count, 0);
  return listed(
    nearestMisses(stay).map((miss) => falseCondition(facts, miss)),
    unlisted,
  );
}

export function noRuleMatched(facts: Facts, stay: Stay): Reason {
  const [nearest] = nearestMisses(stay);
  if (nearest) {
    const because = `no rule matched: ${listMisses(facts, stay)}`;
    return { kind: "unmatched", because, fixes: editRule(facts, nearest.rule) };
  }
  const empty = triggersOn(facts.viewer.catalog, stay.queue).find(({ settings }) => settings.rules.length === 0);
  if (!empty) return { kind: "unmatched", because: "no rule matched", fixes: [] };
  return {
    kind: "unmatched",
    because: `the trigger "${empty.name}" has no rules`,
    fixes: [offer("editTrigger", empty)],
  };
}

export function ruleError(facts: Facts, stay: Stay, detail: string): Reason {
  const rule = eventsOf(stay, "actionFailed").at(-1)?.rule ?? null;
  return { kind: "ruleError", because: clause(detail), fixes: editRule(facts, rule) };
}
