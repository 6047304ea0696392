import type { Definition } from "../../catalog/kinds.ts";
import type { RuleSettings } from "../../catalog/settings/rule.ts";
import { BUILT_IN, builtInMonitor, watchOf } from "../../catalog/watch.ts";
import type { Engine } from "../../engine/engine.ts";
import { type ActionProgress, type Delivery, hasExpired } from "../../engine/messages/delivery.ts";
import type { Message } from "../../engine/messages/message.ts";
import { subjectOf } from "../../engine/messages/subject-of.ts";
import { createSubject } from "../../expressions/subject.ts";
import { asCloudEvent } from "../cloudevents/as-cloud-event.ts";
import { compileRule } from "../rules/compile-rule.ts";
import { renderAction } from "../rules/render-action.ts";
import { ruleAtVersion } from "../rules/rule-version.ts";
import type { Dispatcher } from "../webhooks/dispatcher.ts";
import { noteOutcome, webhookCall } from "./call-webhook.ts";
import { beginMatching, type MatchedVersions, matchRule } from "./match-rules.ts";
import { actionFailedStep, failForGood, type Pass } from "./pass.ts";
import { planReply, planSend } from "./plan-send.ts";
import type { Turns } from "./turns.ts";

export interface PassHost extends Engine {
  dispatcher: Dispatcher;
  turns: Turns;
}

function beginPass({ catalogs }: Engine, delivery: Delivery, message: Message): Pass {
  const catalog = catalogs.cached(delivery.tenantId);
  const watch = watchOf(catalog, catalog.byId("queue", delivery.queueId) as Definition<"queue">);
  const { shadow, actions = [] } = delivery.data;
  const pass: Pass = {
    delivery,
    message,
    subject: subjectOf(catalog, message, delivery),
    catalog,
    watch,
    triggers: shadow ? watch.triggers.filter(({ trigger }) => trigger.settings.processing === "peek") : watch.triggers,
    actions: actions.map((action) => ({ ...action })),
    steps: [],
    sends: [],
    waitsFor: [],
    abandoned: false,
  };
  for (const action of shadow ? [] : pass.actions) {
    const monitor = builtInMonitor(catalog, action);
    if (!monitor) continue;
    pass.triggers = [...pass.triggers, monitor];
    // A redrive may ask for today's rule, but there is none to evaluate.
    action.version = BUILT_IN;
  }
  return pass;
}

async function loadMatchedVersions(host: Engine, { actions, catalog }: Pass): Promise<MatchedVersions> {
  const versions = new Map<ActionProgress, RuleSettings>();
  for (const action of actions) {
    const rule = catalog.byId("rule", action.rule);
    if (rule && action.version > 0) versions.set(action, await ruleAtVersion(host, rule, action.version));
  }
  return versions;
}

function giveUp(pass: Pass, action: ActionProgress, reason: "ruleError" | "undeliverable", detail: string): void {
  failForGood(action, reason, detail);
  pass.steps.push(actionFailedStep(action, detail));
}

/**
 * Applies the queue's triggers to one message: matches rules, calls webhooks in order, and plans the puts.
 * It changes nothing in the database; `settlePass` does.
 */
export async function runPass(
  host: PassHost,
  delivery: Delivery,
  message: Message,
  abandoned: () => boolean,
): Promise<Pass> {
  const pass = beginPass(host, delivery, message);
  const matched = pass.actions.length > 0 ? await loadMatchedVersions(host, pass) : undefined;
  const now = host.clock.now();
  pass.abandoned = abandoned() || hasExpired(delivery, now);
  if (pass.abandoned) return pass;
  const { turns } = host;
  for (const watching of pass.triggers) {
    const matching = beginMatching(pass, watching, now);
    for (const rule of matching.rules) {
      if (turns.overrun) await turns.pause(delivery);
      if (matchRule(pass, matching, rule, matched)) break;
    }
  }

  for (const { trigger, rules } of pass.triggers) {
    const transactional = trigger.settings.processing === "transactional";
    const own = pass.actions.filter((action) => action.trigger === trigger.id);
    for (const action of own) {
      if (transactional && own.some(({ status }) => status === "failed" || status === "rolledBack")) break;
      if (action.status !== "pending" || (action.retryAt ?? 0) > now) continue;
      if (turns.overrun) await turns.pause(delivery);
      const rule = (rules.find(({ id }) => id === action.rule) ??
        pass.catalog.byId("rule", action.rule)) as Definition<"rule">;
      const compiled = compileRule(
        action.version === rule.revision ? rule.settings : (matched?.get(action) ?? rule.settings),
      );
      const content = renderAction(compiled, pass.subject, { trigger: trigger.name, rule: rule.name });
      if (content.kind === "error") giveUp(pass, action, "ruleError", `Rule "${rule.name}": ${content.message}`);
      else if (compiled.action.type !== "webhook") planSend(pass, action, trigger, compiled, content);
      else if (action.reply) planReply(pass, action);
      else {
        const endpoint = pass.catalog.find("endpoint", compiled.action.endpoint);
        if (!endpoint) {
          giveUp(pass, action, "undeliverable", `The endpoint "${compiled.action.endpoint}" has been deleted.`);
          continue;
        }
        const call = webhookCall(pass, action, endpoint, content, abandoned);
        const { cloudEvent } = compiled.action;
        if (cloudEvent) Object.assign(call, asCloudEvent(cloudEvent, pass.subject.facts, call));
        // A thousand passes may wait for an endpoint, and a parsed body is many times the size of its bytes.
        pass.subject = createSubject(pass.subject.facts);
        const outcome = abandoned() ? ({ kind: "abandoned" } as const) : await host.dispatcher.send(call);
        noteOutcome(pass, action, call, outcome, transactional);
        if (pass.abandoned) return pass;
        if (transactional && outcome.kind === "waiting") break;
        planReply(pass, action);
      }
    }
  }
  return pass;
}
