import type { Draft } from "../../catalog/draft.ts";
import type { Ref } from "../../catalog/kinds.ts";

/** Arms a `rearm: manual` queue. Its settings still say `enabled`, so the request is saved as a new revision of them. */
export function enableAgain(draft: Draft, ref: Ref): void {
  const { triggering } = draft.get("queue", ref).settings;
  if (triggering?.type === "depth" && triggering.rearm === "manual") draft.touch("queue", ref);
}
