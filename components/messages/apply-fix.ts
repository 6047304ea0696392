import type { TRPCClient } from "@trpc/client";
import type { AppRouter } from "../../server/interfaces/routers/app-router.ts";
import { breakerOutcome } from "../endpoints/breaker-outcome.ts";
import type { Fix } from "../timeline/timeline-data.ts";

type Api = TRPCClient<AppRouter>;

/** Does a fix, and gives a sentence that says what the server did. */
type Apply = (api: Api) => Promise<string>;

function saying(done: string, call: (api: Api) => Promise<unknown>): Apply {
  return (api) => call(api).then(() => done);
}

function onMessage({ type, id, queue, manager, subscription }: Extract<Fix, { id: string }>): Apply | undefined {
  const ref = { id, queue, manager, subscription };
  switch (type) {
    case "retry":
    case "retryAhead":
      return async (api) =>
        (await api.recovery.retry.mutate(ref)).retry === "started"
          ? "Retry started"
          : "It will be retried if the attempt under way fails";
    case "endDelay":
      return saying("Delay ended", (api) => api.recovery.retry.mutate(ref));
    case "skip":
    case "skipAhead":
      return saying(type === "skip" ? "Message skipped" : "The message ahead was skipped", (api) =>
        api.recovery.skip.mutate(ref),
      );
    case "redrive":
      return saying("Message redriven", (api) => api.recovery.redrive.mutate(ref));
    case "replay":
      return saying("Replayed as a new message", (api) => api.tracing.replay.mutate({ id, queue, manager }));
    case "sendCopy":
      return async (api) =>
        (await api.subscriptions.sendAgain.mutate({ name: subscription ?? "", manager, id })).outcome === "waiting"
          ? "It was already on its way"
          : `A copy is on its way to ${subscription}`;
  }
}

function onObject({ type, name, manager, since }: Extract<Fix, { name: string }>, preview?: string): Apply | undefined {
  const ref = { name, manager };
  switch (type) {
    case "enableTrigger":
      return saying(`Trigger ${name} enabled`, (api) => api.triggers.patch.mutate({ ...ref, enabled: true, preview }));
    case "resumeEndpoint":
      return saying(`Endpoint ${name} resumed`, (api) => api.endpoints.patch.mutate({ name, paused: false }));
    case "resetBreaker":
      return async (api) => breakerOutcome(await api.endpoints.resetBreaker.mutate({ name }));
    case "resumeSubscription":
      return saying(`Subscription ${name} resumed`, (api) =>
        api.subscriptions.patch.mutate({ ...ref, webhook: { paused: false } }),
      );
    case "resetSubscriptionBreaker":
      return async (api) => breakerOutcome(await api.subscriptions.resetBreaker.mutate(ref));
    case "allowPublishing":
      return saying(`Publishing on ${name} allowed`, (api) => api.topics.patch.mutate({ ...ref, putEnabled: true }));
    case "allowReceives":
      return saying(`Receives from ${name} allowed`, (api) =>
        api.queues.patch.mutate({ ...ref, receiveEnabled: true }),
      );
    case "allowPuts":
      return saying(`Puts to ${name} allowed`, (api) => api.queues.patch.mutate({ ...ref, putEnabled: true }));
    case "enableTriggering":
      return saying("Triggering enabled", (api) => api.queues.patch.mutate({ ...ref, triggering: { enabled: true } }));
    case "armTriggering":
      return async (api) => (await api.triggering.arm.mutate(ref)).summary;
    case "startChannel":
      return saying(`Channel ${name} told to start`, (api) => api.channels.start.mutate({ ...ref, since }));
  }
}

/** Undefined for a fix that takes a person's judgement, and so is a page to open or a command to run. */
export function actionOf(fix: Fix, preview?: string): Apply | undefined {
  if (fix.type === "startMonitor") return undefined;
  return "id" in fix ? onMessage(fix) : onObject(fix, preview);
}
