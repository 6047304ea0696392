import type { z } from "zod";
import type { Draft } from "../../catalog/draft.ts";
import { subscriptionsByCustomer } from "../../catalog/indexes.ts";
import type { Ref } from "../../catalog/kinds.ts";
import { hasClearlyGrown, outdated, Previews } from "../../catalog/previews.ts";
import { digestOf } from "../../platform/secrets.ts";
import { type Changer, remove } from "../api/save.ts";
import { type Deletion, type ForceOptions, rehearse } from "./delete-object.ts";

/** The ids of the subscriptions that go with the customer or subscription. */
function goingWith({ catalog, precondition: { kind, ref } }: Changer): number[] {
  const going = kind === "customer" ? catalog.where(subscriptionsByCustomer, ref.name) : [catalog.get(kind, ref)];
  return going.map(({ id }) => id).sort((a, b) => a - b);
}

async function backlogOf({ services }: Changer, ids: number[]): Promise<number> {
  const text = "select coalesce(sum(waiting), 0) as waiting from backlog where subscription_id = any($1)";
  return (await services.pool.query<{ waiting: number }>(text, [ids])).rows[0]?.waiting ?? 0;
}

/** Deletes a subscription, or a customer with its subscriptions. No other object can use either, so it needs no force. */
export async function deleteSubscriptions<R extends Ref>(
  caller: Changer,
  input: R & z.infer<typeof ForceOptions>,
  removeFrom: (draft: Draft, ref: R) => void,
): Promise<z.infer<typeof Deletion>> {
  const { name, manager } = input;
  const previews = new Previews<{ ids: string; messages: number }>(caller, caller.precondition.kind, name, manager);
  const shown = previews.open(input.preview);
  await rehearse(caller, (draft) => removeFrom(draft, input));
  const ids = goingWith(caller);
  const messages = await backlogOf(caller, ids);
  if (input.dryRun) {
    const usage = { users: [], moreUsers: 0, deadLetters: 0, discards: { subscriptions: ids.length, messages } };
    return { deleted: false, usage, preview: previews.seal({ ids: digestOf(ids.join()), messages }) };
  }
  // Under the tenant's lock, so that no subscription can be added between the look and the deletion.
  return remove(caller, (draft) => {
    removeFrom(draft, input);
    if (shown && shown.ids !== digestOf(goingWith(caller).join()))
      throw outdated(`What goes with "${name}" has changed`);
    if (shown && hasClearlyGrown(shown.messages, messages))
      throw outdated(`More messages have come to wait for "${name}"`);
  });
}
