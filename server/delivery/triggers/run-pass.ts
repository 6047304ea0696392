import type { RuleSettings } from "../../catalog/settings/rule.ts";
import type { Watch } from "../../catalog/watch.ts";
import type { Engine } from "../../engine/engine.ts";
import type { LaneWorker, Settlement, Work } from "../../engine/lanes/claim.ts";
import type { Delivery } from "../../engine/messages/delivery.ts";
import { LANE } from "../../engine/messages/delivery.ts";
import type { ActionProgress } from "../../engine/messages/delivery-data.ts";
import { isForBuiltInMonitor } from "../../engine/messages/delivery-data.ts";
import type { Message } from "../../engine/messages/message.ts";
import { hasRuleChanged } from "../batches/join-batch.ts";
import { ruleAtVersion } from "../rules/rule-version.ts";
import { matchRules } from "./match-rules.ts";
import type { Pass, PassHost } from "./pass.ts";
import { beginPass, noteFault } from "./pass.ts";
import { callProcessEndpoint, runActions } from "./run-actions.ts";
import { settlementOf, settlePass } from "./settle-pass.ts";
import { runSideBySide } from "./side-by-side.ts";

async function loadMatchedVersions(host: Engine, pass: Pass): Promise<void> {
  const versions = new Map<ActionProgress, RuleSettings>();
  for (const action of pass.actions) {
    // An action that has only waited for its first batch has made no call, so the changed rule is evaluated afresh.
    if (action.waiting === "batch" && action.attempts === 0 && hasRuleChanged(pass.catalog, action))
      Object.assign(action, { version: 0, holdsLaterRules: true, waiting: undefined });
    const rule = pass.catalog.byId("rule", action.rule);
    if (rule && action.version > 0) versions.set(action, await ruleAtVersion(host, rule, action.version));
  }
  pass.matchedVersions = versions;
}

/** Applies the queue's triggers to one message: matches rules, calls webhooks, and plans the puts. */
async function runPass(host: PassHost, work: Work): Promise<Settlement> {
  const { delivery, message, watch } = work;
  const pass = beginPass(host.catalogs.cached(delivery.tenantId), delivery, message, watch);
  if (pass.actions.length > 0) await loadMatchedVersions(host, pass);
  for (const wait of matchRules(host, pass)) await wait;

  const onFault = (error: unknown): void => noteFault(host, pass, error);
  const tasks = pass.triggers
    .filter(({ trigger }) => pass.actions.some((action) => action.trigger === trigger.id))
    .map((watching) => () => runActions(host, work, pass, watching).catch(onFault));
  if (isForBuiltInMonitor(delivery.data)) tasks.push(() => callProcessEndpoint(host, work, pass).catch(onFault));
  if (tasks.length > 1 && !watch.serialized) await runSideBySide(host, work, pass, tasks);
  else for (const task of tasks) if (!pass.interrupted) await task();
  return settlementOf(pass, settlePass);
}

async function wouldAct(host: PassHost, delivery: Delivery, message: Message, watch: Watch): Promise<boolean> {
  const pass = beginPass(host.catalogs.cached(delivery.tenantId), delivery, message, watch);
  pass.triggers = (delivery.side === LANE ? pass.triggers : watch.triggers).filter(
    ({ trigger }) => !pass.actions.some((action) => action.trigger === trigger.id),
  );
  const before = pass.actions.length;
  for (const wait of matchRules(host, pass)) await wait;
  return pass.actions.length > before;
}

/** What a queue's lane does with its messages. */
export function triggerWorker(host: PassHost): LaneWorker {
  return {
    process: (work) => host.turns.run(work.delivery, () => runPass(host, work)),
    wouldAct: (delivery, message, watch) => host.turns.run(delivery, () => wouldAct(host, delivery, message, watch)),
  };
}
