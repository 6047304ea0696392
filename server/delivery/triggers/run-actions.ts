import type { Definition } from "../../catalog/kinds.ts";
import type { RetryPolicy } from "../../catalog/settings/retry-policy.ts";
import type { WatchingTrigger } from "../../catalog/watch.ts";
import type { Work } from "../../engine/lanes/claim.ts";
import type { ActionProgress, Failure } from "../../engine/messages/delivery-data.ts";
import { BUILT_IN } from "../../engine/messages/delivery-data.ts";
import { compileRule } from "../rules/compile-rule.ts";
import { UNCHANGED } from "../rules/render-action.ts";
import { nextDelayMs } from "../webhooks/retry-delay.ts";
import type { WebhookAction } from "./call-webhook.ts";
import { callWebhook } from "./call-webhook.ts";
import { contentOf } from "./evaluate-rules.ts";
import type { Pass, PassHost, Send } from "./pass.ts";
import { actionFailedStep, giveUp, settingsOf } from "./pass.ts";
import { planReply, planSend } from "./plan-send.ts";

/**
 * A failed command has used up its own retries, unless it is part of a transaction, which is then retried as a whole.
 */
function noteCommandFailure(pass: Pass, action: ActionProgress, retry: RetryPolicy | undefined, now: number): void {
  const { reason, detail } = action.commandFailure as Failure;
  action.commandFailure = undefined;
  if (!retry || reason === "expired") {
    giveUp(pass, action, reason, detail);
    return;
  }
  const retryAt = Math.ceil(now + (nextDelayMs(retry, ++action.failures, true) ?? 0));
  Object.assign(action, { status: "rolledBack", retryAt, failure: { reason: "backout", detail } });
  pass.steps.push(actionFailedStep(action, detail));
}

/** Does an action that needs no call, or says what to call. */
function prepare(
  pass: Pass,
  { trigger, rules }: WatchingTrigger,
  action: ActionProgress,
  now: number,
): WebhookAction | undefined {
  const transactional = trigger.settings.processing === "transactional";
  const rule = (rules.find(({ id }) => id === action.rule) ??
    pass.catalog.byId("rule", action.rule)) as Definition<"rule">;
  const compiled = compileRule(settingsOf(pass, rule, action));
  const { effect } = compiled;
  if (action.commandFailure) {
    noteCommandFailure(pass, action, transactional && effect.kind === "puts" ? effect.command?.retry : undefined, now);
    return undefined;
  }
  const content = contentOf(pass, compiled, { trigger: trigger.name, rule: rule.name });
  if (content.kind === "error") giveUp(pass, action, "ruleError", `Rule "${rule.name}": ${content.message}`);
  else if (effect.kind === "puts") planSend(pass, action, trigger, effect, content);
  else if (action.reply) planReply(pass, action);
  else {
    const endpoint = pass.catalog.find("endpoint", effect.endpoint.name);
    if (endpoint) return { endpoint, content, cloudEvent: effect.cloudEvent, batch: effect.batch, transactional };
    giveUp(pass, action, "undeliverable", `The endpoint "${effect.endpoint.name}" has been deleted.`);
  }
  return undefined;
}

function plannedSend({ sends, actions }: Pass, action: ActionProgress): Send | undefined {
  return sends.find((send) => actions[send.action] === action);
}

/** Runs those of one trigger's actions that are due, in the order of its rules. */
export async function runActions(host: PassHost, work: Work, pass: Pass, watching: WatchingTrigger): Promise<void> {
  const { trigger } = watching;
  const transactional = trigger.settings.processing === "transactional";
  const own = pass.actions.filter((action) => action.trigger === trigger.id);
  const unwanted = (): boolean => {
    const latest = pass.catalog.byId("trigger", trigger.id);
    return work.interrupted() || !latest || latest.deleted || !latest.settings.enabled;
  };
  for (const action of own) {
    if (transactional && own.some(({ status }) => status === "failed" || status === "rolledBack")) return;
    const now = host.clock.now();
    if (action.status === "pending" && (action.retryAt ?? 0) <= now && !action.command && !plannedSend(pass, action)) {
      if (host.turns.overrun) await host.turns.pause(pass.delivery);
      const webhook = prepare(pass, watching, action, now);
      if (webhook) {
        // A thousand passes may wait for an endpoint, and a parsed body is many times the size of its bytes.
        pass.subject.forgetParsed();
        const outcome = await callWebhook(host, work, pass, action, webhook, unwanted);
        if (outcome === "abandoned" || (transactional && outcome === "waiting")) return;
        planReply(pass, action);
      }
    }
    // On a serialized queue, the next action must also wait until a command's program has ended.
    if (pass.watch.serialized && (action.command || plannedSend(pass, action)?.as === "command")) return;
  }
}

/** The built-in monitor: a trigger message whose process has an endpoint is posted there as it is. */
export async function callProcessEndpoint(host: PassHost, work: Work, pass: Pass): Promise<void> {
  const action = pass.actions.find(({ version }) => version === BUILT_IN);
  if (action?.status !== "pending" || (action.retryAt ?? 0) > host.clock.now()) return;
  const endpoint = pass.catalog.byId("endpoint", action.rule);
  if (!endpoint || endpoint.deleted)
    return giveUp(pass, action, "undeliverable", "The process's endpoint has been deleted.");
  await callWebhook(host, work, pass, action, { endpoint, content: UNCHANGED, transactional: false }, work.interrupted);
}
