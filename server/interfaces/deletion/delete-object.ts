import { z } from "zod";
import { counted } from "../../../common/counted.ts";
import { previewSettings } from "../../catalog/change-settings.ts";
import type { Draft } from "../../catalog/draft.ts";
import type { Ref } from "../../catalog/kinds.ts";
import { MAIN_MANAGER } from "../../catalog/names.ts";
import { requirePrecondition } from "../../catalog/precondition.ts";
import { outdated, PreviewInput, PreviewOutput, Previews } from "../../catalog/previews.ts";
import { ShownKind, shownKindOf, shownRef } from "../../catalog/shown-kind.ts";
import type { Caller } from "../../engine/caller.ts";
import { StillHolds } from "../../engine/queues/follow-settings.ts";
import { countDeadLettersFrom } from "../../history/search/group-dead-letters.ts";
import { Refusal } from "../../platform/errors.ts";
import { digestOf } from "../../platform/secrets.ts";
import { type Changer, remove } from "../api/save.ts";
import { statesOf } from "../configuration/states-of.ts";
import { type User, userKey, usersOf } from "./users.ts";

const MOST_LISTED = 100;
const MOST_NAMED = 10;

export const DryRunOption = z.strictObject({
  dryRun: z.boolean().default(false).describe("Only show what stands in the way, and delete nothing."),
});

export const ForceOptions = DryRunOption.extend({
  force: z.boolean().default(false).describe("Delete it although it is in use."),
  preview: PreviewInput,
});

const Usage = z.object({
  users: z.array(
    z.object({
      kind: ShownKind,
      name: z.string(),
      manager: z.string(),
      how: z.string(),
    }),
  ),
  moreUsers: z.int().describe(`Those after the first ${MOST_LISTED}, and those that you may not see.`),
  deadLetters: z.int().describe("That came from this queue."),
  discards: z
    .object({ subscriptions: z.int(), messages: z.int().describe("Copies that wait. Dead letters stay.") })
    .optional()
    .describe("What goes with a subscription or a customer. It needs no force."),
});
type Usage = z.infer<typeof Usage>;

export const Deletion = z.object({
  deleted: z.boolean().describe("False for a dry run."),
  usage: Usage.optional().describe("Of a dry run. If there is any, deleting needs `force`."),
  preview: PreviewOutput,
});

export function usageOf({ scope }: Caller, all: User[], deadLetters: number): Usage {
  const users = all
    .filter(({ entry }) => (entry.kind === "queue" ? scope.allows("peek", entry) : scope.allows("peek")))
    .slice(0, MOST_LISTED)
    .map(({ entry, how }) => ({ ...shownRef(entry), how }));
  return { users, moreUsers: all.length - users.length, deadLetters };
}

/** Undefined if there is none. */
export function describeUsage({ users, moreUsers, deadLetters }: Usage): string | undefined {
  const uses = users.slice(0, MOST_NAMED).map((user) => {
    const where = user.manager && user.manager !== MAIN_MANAGER ? ` on ${user.manager}` : "";
    return `the ${user.kind} "${user.name}"${where} ${user.how}`;
  });
  const unnamed = users.length - uses.length + moreUsers;
  if (unnamed > 0) uses.push(`${counted(unnamed, "other object")} ${unnamed === 1 ? "uses" : "use"} it`);
  if (deadLetters > 0) uses.push(`${counted(deadLetters, "dead letter")} came from it`);
  return uses.length > 0 ? new Intl.ListFormat("en-GB").format(uses) : undefined;
}

function refuseInUse(kind: ShownKind, { name }: Ref, usage: Usage): void {
  const list = describeUsage(usage);
  if (!list) return;
  throw new Refusal("in_use", `The ${kind} "${name}" is in use: ${list}. See to that first, or delete it with force.`);
}

/** Refuses what no force can overcome, as saving would. */
export async function rehearse(caller: Changer, edit: (draft: Draft) => void): Promise<void> {
  const changes = await previewSettings(caller.services, caller.scope, (draft) => {
    requirePrecondition(draft, caller.precondition);
    edit(draft);
    return draft.changes();
  });
  const ids = changes.flatMap(({ before }) => (before?.kind === "queue" ? caller.catalog.get("queue", before).id : []));
  for await (const [{ name }, { depth }] of statesOf(caller, ids)) if (depth > 0) throw new StillHolds(name, depth);
}

/** Deletes one object by request. Files and MQSC scripts call `removeFrom` themselves, and are not held up by users. */
export async function deleteObject<R extends Ref>(
  caller: Changer,
  input: R & z.infer<typeof DryRunOption> & Partial<z.infer<typeof ForceOptions>>,
  removeFrom: (draft: Draft, ref: R) => void,
): Promise<z.infer<typeof Deletion>> {
  const { catalog, precondition } = caller;
  const { kind } = precondition;
  const previews = new Previews<{ users: string; deadLetters: number }>(caller, kind, input.name, input.manager);
  const shown = previews.open(input.preview);
  await rehearse(caller, (draft) => removeFrom(draft, input));
  const deadLetters = kind === "queue" ? await countDeadLettersFrom(caller, catalog.get(kind, input)) : 0;
  const digest = (users: User[]): string => digestOf(users.map(userKey).join("\n"));
  if (input.dryRun) {
    const users = usersOf(catalog, kind, input);
    const preview = previews.seal({ users: digest(users), deadLetters });
    return { deleted: false, usage: usageOf(caller, users, deadLetters), preview };
  }
  // Under the tenant's lock, so that no user can be added between the look and the deletion.
  return remove(caller, (draft) => {
    removeFrom(draft, input);
    const users = usersOf(catalog, kind, input);
    if (shown && shown.users !== digest(users)) throw outdated(`What uses "${input.name}" has changed`);
    if (shown && shown.deadLetters < deadLetters) throw outdated(`More dead letters have come from "${input.name}"`);
    if (!input.force) refuseInUse(shownKindOf(catalog.get(kind, input)), input, usageOf(caller, users, deadLetters));
  });
}
