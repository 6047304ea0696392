import { z } from "zod";
import type { Kind, Ref } from "../../catalog/kinds.ts";
import { MAIN_MANAGER } from "../../catalog/names.ts";
import type { Precondition } from "../../catalog/precondition.ts";
import type { Authorised } from "./procedures.ts";

/** One etag, or several with commas between them, or `*`. Quotes are optional, and a proxy may have added `W/`. */
const Etags = z
  .string()
  .max(2000)
  .transform((list) => list.split(",").map((etag) => etag.trim().replace(/^(?:W\/)?"(.*)"$/, "$1")))
  .refine((etags) => etags.every((etag) => /^[^\s"]+$/.test(etag)), "must be an object's etag, or *");

export const Conditions = z.object({ ifMatch: Etags.optional(), ifNoneMatch: Etags.optional() });

/** The rest of an input, for the procedure's own schema. */
export async function withoutConditions(getRawInput: () => Promise<unknown>): Promise<object> {
  const { ifMatch: _match, ifNoneMatch: _noneMatch, ...own } = (await getRawInput()) as Record<string, unknown>;
  return own;
}

/**
 * For a procedure that changes the object which its input names. The input gains `ifMatch` and `ifNoneMatch`, which are
 * headers over REST. They reach the handler as `ctx.precondition`, which `change`, `save` and `remove` enforce.
 */
export function versioned(kind: Kind, procedure: Authorised) {
  const { meta } = procedure._def;
  return procedure
    .meta({ ...(meta as NonNullable<typeof meta>), versioned: true })
    .input(Conditions)
    .use(async ({ input, getRawInput, next }) => {
      const { name, manager = MAIN_MANAGER } = (await getRawInput()) as Ref;
      // The procedure's own schema checks the names before the handler runs.
      const precondition: Precondition = { kind, ref: { name, manager }, ...input };
      return next({ ctx: { precondition }, input: {} });
    })
    .use(({ getRawInput, next }) => next({ getRawInput: () => withoutConditions(getRawInput) }));
}
