import { z } from "zod";
import type { Definition } from "../../catalog/kinds.ts";
import { ShownKind, shownRef } from "../../catalog/shown-kind.ts";
import { isoTime, Time } from "../../platform/clock.ts";
import { type Condition, isTrouble, TROUBLES, type Trouble } from "./states.ts";
import { titleOf } from "./wording.ts";

/** Something that needs attention, and the object where it can be mended. */
export const Concern = z.object({
  type: z.enum(Object.keys(TROUBLES) as Trouble[]),
  severity: z.enum(["warning", "danger"]),
  kind: z.enum([...ShownKind.options, "tenant"]),
  name: z.string(),
  manager: z.string().describe("Empty for what belongs to the whole tenant, such as an endpoint."),
  summary: z.string(),
  since: Time.nullable(),
  messages: z.int().nullable().describe("How many messages it holds up, where that is known."),
});
export type Concern = z.infer<typeof Concern>;

export type Finding = Concern & { subjectId: number };

/** Those of one object. */
export function findingsOfObject(object: Definition, conditions: Condition[]): Finding[] {
  return findingsOf({ ...shownRef(object), id: object.id }, conditions);
}

/** The troubles among an object's conditions, in sentences that name it. */
export function findingsOf(
  subject: Pick<Concern, "kind" | "name" | "manager"> & { id: number },
  conditions: Condition[],
): Finding[] {
  const { id: subjectId, kind, name, manager } = subject;
  return conditions.flatMap(({ state, summary, since, messages = null }) => {
    if (!isTrouble(state)) return [];
    return {
      ...{ subjectId, kind, name, manager, messages, type: state, severity: TROUBLES[state] },
      summary: summary.replace(/^It\b/, `The ${titleOf(subject)}`),
      since: since ? isoTime(since) : null,
    };
  });
}
