import type { Engine } from "../../engine/engine.ts";
import type { Latencies } from "../../platform/latencies.ts";
import { histogram } from "./exposition.ts";

export function timeDeliveries({ committer, latencies }: Engine): void {
  committer.use({
    left(ledger, { arrivedAt }, step) {
      if (step.type !== "consumed" || (step.by !== "trigger" && step.by !== "subscription" && step.by !== "reader"))
        return;
      const [durations, waited] = [latencies.delivery[step.by], ledger.now - arrivedAt];
      ledger.afterCommit(() => durations.observe(waited));
    },
  });
}

export function latencyMetrics({ put, commit, webhook, delivery }: Latencies): string[] {
  return [
    histogram("signalbox_put_duration_seconds", "From a put that has been read until it is on disk.", [[{}, put]]),
    histogram("signalbox_commit_duration_seconds", "Commits, with their reads and waits for locks.", [[{}, commit]]),
    histogram(
      "signalbox_webhook_duration_seconds",
      "Webhook calls.",
      Object.entries(webhook).map(([outcome, durations]) => [{ outcome }, durations]),
    ),
    histogram(
      "signalbox_delivery_duration_seconds",
      "From a message's arrival on a queue until it is consumed.",
      Object.entries(delivery).map(([by, durations]) => [{ by }, durations]),
    ),
  ];
}
