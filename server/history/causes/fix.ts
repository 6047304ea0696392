import { z } from "zod";
import type { Catalog } from "../../catalog/catalog.ts";
import { watchedName } from "../../catalog/watched-queue.ts";
import type { Scope } from "../../identity/tenants/scope.ts";

const MESSAGE_FIXES = {
  retry: "Retry now",
  retryAhead: "Retry the message ahead",
  endDelay: "End the delay",
  skip: "Skip this message",
  skipAhead: "Skip the message ahead",
  redrive: "Redrive",
  replay: "Replay",
  sendCopy: "Send it to the subscription",
  openMessage: "Open that message",
};

const OBJECT_FIXES = {
  enableTrigger: "Enable the trigger",
  editTrigger: "Edit the trigger",
  addTrigger: "Add a trigger",
  editRule: "Edit the rule",
  resumeEndpoint: "Resume the endpoint",
  resetBreaker: "Reset the breaker",
  editEndpoint: "Edit the endpoint",
  resumeSubscription: "Resume the subscription",
  resetSubscriptionBreaker: "Reset the breaker",
  editSubscription: "Edit the subscription",
  addSubscription: "Add a subscription",
  allowPublishing: "Allow publishing",
  allowReceives: "Allow receives",
  allowPuts: "Allow puts",
  editQueue: "Edit the queue",
  addQueue: "Add the queue",
  enableTriggering: "Enable triggering",
  armTriggering: "Arm again",
  editTriggering: "Edit the triggering",
  startChannel: "Start the channel",
  editChannel: "Edit the channel",
  addChannel: "Add a channel",
};

const LABELS = { ...MESSAGE_FIXES, ...OBJECT_FIXES, startMonitor: "Start a monitor" };

function typesOf<Type extends string>(labels: Record<Type, string>): z.ZodEnum<{ [Key in Type]: Key }> {
  return z.enum(Object.keys(labels) as [Type, ...Type[]]) as z.ZodEnum<{ [Key in Type]: Key }>;
}

const OnMessage = z.object({
  type: typesOf(MESSAGE_FIXES),
  id: z.string(),
  queue: z.string(),
  manager: z.string(),
  subscription: z.string().optional().describe("Whose copy it is for."),
});
const OnObject = z.object({
  type: typesOf(OBJECT_FIXES),
  name: z
    .string()
    .describe(
      "The object's. For `addTrigger`, `addChannel` and `addSubscription`, that of the queue or topic that needs one.",
    ),
  manager: z.string().describe("Empty for a rule or an endpoint."),
  since: z.string().optional().describe("For `startChannel`: to be sent with the start."),
});
const ByCommand = z.object({ type: z.literal("startMonitor"), command: z.string() });

const shown = { label: z.string(), allowed: z.boolean().describe("Whether the caller has the permission for it.") };
export const Fix = z.discriminatedUnion("type", [
  OnMessage.extend(shown),
  OnObject.extend(shown),
  ByCommand.extend(shown),
]);
export type Fix = z.infer<typeof Fix>;

/** A redrive's `origin` is the queue that the message goes back to. */
export type MessageOffer = z.infer<typeof OnMessage> & { origin?: { name: string; manager: string } };

/** A fix without its label, and before it is known whether the caller has the permission for it. */
export type Offer = MessageOffer | z.infer<typeof OnObject> | z.infer<typeof ByCommand>;

export function offer(
  type: keyof typeof OBJECT_FIXES,
  { name, manager = "" }: { name: string; manager?: string },
): Offer {
  return { type, name, manager };
}

/** The same permissions that the operations themselves require. */
function isAllowed(catalog: Catalog, scope: Scope, fix: Offer): boolean {
  if (fix.type === "startMonitor") return true;
  if ("id" in fix) {
    const queue = { name: fix.queue, manager: fix.manager };
    if (fix.type === "openMessage") return true;
    if (fix.type === "sendCopy") return scope.allows("manage");
    if (fix.type === "replay") return scope.allows("send", queue);
    return scope.allows("receive", queue) && (fix.type !== "redrive" || scope.allows("send", fix.origin));
  }
  switch (fix.type) {
    case "enableTrigger":
    case "editTrigger": {
      const trigger = catalog.find("trigger", fix.name, fix.manager);
      const queue = trigger && watchedName(catalog, trigger);
      return (
        scope.allows("manage", queue) && (trigger?.settings.processing === "peek" || scope.allows("receive", queue))
      );
    }
    case "editRule":
    case "resumeEndpoint":
    case "resetBreaker":
    case "editEndpoint":
    case "resumeSubscription":
    case "resetSubscriptionBreaker":
    case "editSubscription":
    case "addSubscription":
    case "startChannel":
    case "editChannel":
    case "addChannel":
      return scope.allows("manage");
    default:
      return scope.allows("manage", fix);
  }
}

export function fixFor(catalog: Catalog, scope: Scope, offered: Offer): Fix {
  const label = offered.type === "skip" && offered.subscription ? "Skip this copy" : LABELS[offered.type];
  return Fix.parse({ ...offered, label, allowed: isAllowed(catalog, scope, offered) });
}
