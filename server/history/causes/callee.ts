import type { Definition } from "../../catalog/kinds.ts";
import type { EventOf, Facts } from "./facts.ts";
import { type Offer, offer } from "./fix.ts";
import { byWhom } from "./switches.ts";

/** What a call goes to: an endpoint, or a subscription's webhook. */
export interface Callee {
  name: string;
  /** How a sentence refers to it, such as `the endpoint "billing"`. */
  named: string;
  /** The fix that opens its settings. Empty once it has been deleted. */
  edit: Offer[];
  object: Definition | undefined;
  settings: Pick<Definition<"endpoint">["settings"], "rateLimit" | "concurrencyLimit"> | null | undefined;
  subscription?: Definition<"subscription">;
}

export function subscriptionAsCallee(subscription: Definition<"subscription">): Callee {
  const { name, deleted, settings } = subscription;
  const edit = deleted ? [] : [offer("editSubscription", subscription)];
  return {
    name,
    named: `the subscription "${name}"`,
    edit,
    object: subscription,
    settings: settings.webhook,
    subscription,
  };
}

export function endpointAsCallee({ viewer }: Pick<Facts, "viewer">, name: string): Callee {
  const object = viewer.catalog.find("endpoint", name);
  const edit = object ? [offer("editEndpoint", { name })] : [];
  return { name, named: `the endpoint "${name}"`, edit, object, settings: object?.settings };
}

export function calleeOf(facts: Pick<Facts, "viewer">, event: EventOf<"attempt" | "waiting">): Callee {
  const { endpoint, subscription: name, manager } = event;
  const subscription = endpoint === undefined ? facts.viewer.subscriptionNamed(name, manager) : undefined;
  return subscription ? subscriptionAsCallee(subscription) : endpointAsCallee(facts, endpoint ?? "");
}

export function deletion({ updatedAt }: Definition<"subscription">): string {
  return `the subscription was deleted${byWhom({ at: updatedAt })}`;
}
