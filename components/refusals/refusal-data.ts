import { isAccessKeyId } from "../../common/access-key-id.ts";
import type { Outputs } from "../api/trpc.ts";
import { paths, withQuery } from "../shell/paths.ts";

export type RefusedRequest = Outputs["refusals"]["list"]["refusals"][number];
export type RefusalSummary = Outputs["refusals"]["summary"];

/** Narrows a list or a count to one source, or to one queue with the sources that put to it. */
export interface RefusalFilter {
  queue?: string;
  source?: string;
  manager?: string;
}

export function senderOf({ sender: { type, id, name } }: RefusedRequest): string {
  if (type === "token" && isAccessKeyId(id)) return `Access key "${name}"`;
  return { token: `Token "${name}"`, source: name ? `Source ${name}` : "A deleted source", user: name }[type];
}

/** Where the cause is mended, if that is in the dashboard and not in the sender's program. */
export function remedyOf(refused: RefusedRequest): { label: string; href: string } | undefined {
  const { code, sender, queue, manager, sourceManager } = refused;
  if (code === "rate_limited" || code === "quota_exceeded")
    return { label: "Open usage", href: withQuery(paths.settings, { tab: "usage" }) };
  // A revoked token is no longer in the list of tokens.
  if (sender.type === "token" && refused.cause.includes("revoked"))
    return {
      label: "See who revoked it",
      href: withQuery(paths.settings, { tab: "audit", search: `.revoked ${sender.id}` }),
    };
  if (code === "unauthenticated" || code === "forbidden") {
    const [label, tab] = sender.type === "token" ? ["Open API tokens", "tokens"] : ["Open members", "members"];
    return { label, href: withQuery(paths.settings, { tab }) };
  }
  if (queue && (code === "queue_full" || code === "put_inhibited"))
    return { label: "Open its settings", href: paths.queue(queue, { manager, tab: "settings" }) };
  if (sender.type === "source") {
    const tab = code === "invalid_signature" ? "refusals" : "settings";
    const href = paths.source(sender.name, { manager: sourceManager, tab });
    return sourceManager
      ? { label: tab === "refusals" ? "Mend the source" : "Open the source's settings", href }
      : undefined;
  }
  return code === "not_found" || code === "no_route" ? { label: "Open queues", href: paths.queues } : undefined;
}

export const SAMPLED = "Of a flood, all are counted and only some are kept.";
