import { meaningOf } from "../../catalog/actions/actions.ts";
import { addressFrom, parseAddress } from "../../catalog/names.ts";
import { triggersOn } from "../../catalog/watched-queue.ts";
import { explained, type Finding } from "./cause.ts";
import { eventsOf, type Facts, type FullStory, offerOn, type Stay } from "./facts.ts";
import { offer } from "./fix.ts";
import { editRule, latestVerdicts, listMisses, nearestMisses } from "./rule-reasons.ts";
import { disabledTrigger } from "./switched-off.ts";
import { clause, listed, quoted } from "./wording.ts";

function stoppedRules({ viewer }: Facts, stay: Stay): Finding[] {
  const verdicts = latestVerdicts(stay);
  return verdicts.flatMap(({ result, stop, trigger: name, rule, manager }): Finding[] => {
    const ref = parseAddress(name, manager);
    const rules = viewer.catalog.find("trigger", ref.name, ref.manager)?.settings.rules ?? [];
    if (result !== "matched" || !stop || !rules.includes(rule)) return [];
    const seen = new Set(verdicts.filter((it) => it.trigger === name).map((it) => it.rule));
    const later = rules.slice(rules.indexOf(rule) + 1).filter((it) => !seen.has(it));
    const says = `never reached the rule${later.length > 1 ? "s" : ""} ${quoted(later)}, because the earlier rule "${rule}" matched and has stop`;
    const fixes = [offer("editRule", { name: rule }), offer("editTrigger", ref)];
    return later.length > 0 ? [{ kind: "ruleStopped", says, fixes }] : [];
  });
}

/** Of a message that some rule matched: the rules and triggers that did nothing with it. */
function otherRules(facts: Facts, stay: Stay): Finding[] {
  const verdicts = latestVerdicts(stay);
  const matched = verdicts.find(({ result }) => result === "matched");
  if (!matched) return [];
  const found = stoppedRules(facts, stay);
  const misses = nearestMisses(stay);
  if (misses[0]) {
    const says = `did not match every rule: ${listMisses(facts, stay)}`;
    found.push({ kind: "ruleNotMatched", says, fixes: editRule(facts, misses[0].rule) });
  }
  const unseen = triggersOn(facts.viewer.catalog, stay.queue).filter(
    (it) => !verdicts.some(({ trigger }) => trigger === addressFrom(stay.queue.manager, it)),
  );
  const disabled = disabledTrigger(facts, unseen, Date.parse(matched.at));
  // Enabling the trigger does nothing for a message that has left the queue.
  if (disabled) found.push({ ...explained("was not seen by every trigger,", disabled), level: "note", fixes: [] });
  return found;
}

function missingReply({ viewer }: Facts, { properties }: FullStory, stay: Stay): Finding[] {
  if (properties.replyTo || properties.erasedAt) return [];
  const asking = eventsOf(stay, "attempt").find(({ delivered, rule }) => {
    const action = viewer.catalog.find("rule", rule ?? "")?.settings.action;
    const effect = action && meaningOf(action).effect;
    return delivered && effect?.kind === "call" && effect.reply;
  });
  return asking
    ? [
        {
          kind: "noReplyTo",
          says: `got no reply from the rule "${asking.rule}", because it was put with no replyTo`,
          fixes: [],
        },
      ]
    : [];
}

function cameThrough(stay: Stay): Finding[] {
  const { via, channel, fromManager, targetQueue } = eventsOf(stay, "arrived")[0] ?? {};
  const found = (says: string, fixes: Finding["fixes"] = []): Finding[] => [{ kind: "cameThrough", says, fixes }];
  if (via?.[0]) {
    const names = listed(via.map(({ type, name }) => `the ${type === "alias" ? "alias" : "remote queue"} "${name}"`));
    return found(`came to "${stay.queue.name}" through ${names}`, [
      offer("editQueue", { name: via[0].name, manager: stay.queue.manager }),
    ]);
  }
  if (!channel || stay.queue.settings.type === "transmission") return [];
  return found(`came from the manager "${fromManager}" over the channel "${channel}", addressed to "${targetQueue}"`);
}

function lostReport(stay: Stay): Finding[] {
  const { lost, childId: id } = eventsOf(stay, "reported").find((report) => report.lost) ?? {};
  if (!lost || !id) return [];
  const says = `made a report at "${stay.queue.manager}" that was dead-lettered because ${clause(lost)}`;
  return [{ kind: "reportLost", says, fixes: [{ ...offerOn("openMessage", stay), id }] }];
}

function missingAcknowledgement(stay: Stay): Finding[] {
  const { detail } = eventsOf(stay, "notAcknowledged").at(-1) ?? {};
  return detail ? [{ kind: "notAcknowledged", says: `was not acknowledged, because ${detail}`, fixes: [] }] : [];
}

/** What else a complaint may be about, although it did not hold the message up. */
export function notes(facts: Facts, story: FullStory, stay: Stay): Finding[] {
  return [
    ...otherRules(facts, stay),
    ...missingReply(facts, story, stay),
    ...cameThrough(stay),
    ...lostReport(stay),
    ...missingAcknowledgement(stay),
  ];
}
