import type { Inputs, Outputs } from "../api/trpc.ts";
import { pageOf } from "../palette/object-kinds.ts";
import { paths, withQuery } from "../shell/paths.ts";
import type { Status } from "./status-badge.tsx";

export type Subject = Inputs["monitoring"]["status"];
export type Concern = Outputs["monitoring"]["overview"]["attention"][number];

/** For a state that sums up many things, such as dead letters or failing subscriptions: a link to their list. */
export function listBehind(
  state: Status["state"],
  { kind, name, manager }: Subject,
): { label: string; href: string } | undefined {
  if (state === "deadLetters") return { label: "Open dead letters", href: paths.deadLetters };
  // With the manager spelled out, since these lists otherwise show every manager's.
  const narrowed = (list: string, filter: Record<string, string>): string =>
    `${list}?${new URLSearchParams({ ...filter, ...(manager && { manager }) })}`;
  if (state === "subscriptionDeadLetters")
    return { label: "Open dead letters", href: narrowed(paths.deadLetters, { subscription: name }) };
  if (state !== "subscriptionsFailing") return undefined;
  return { label: "Show which", href: narrowed(paths.subscriptions, { [kind]: name, failing: "true" }) };
}

/** Where it can be mended. */
export function pageOfConcern({ type, kind, name, manager }: Concern): string {
  if (kind === "tenant") return withQuery(paths.settings, { tab: "usage" });
  if (type === "refusing" || type === "putsRefused") return paths[kind](name, { manager, tab: "refusals" });
  return listBehind(type, { kind, name, manager })?.href ?? pageOf({ kind, name, manager });
}
