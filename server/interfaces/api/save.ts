import { z } from "zod";
import { changeSettings } from "../../catalog/change-settings.ts";
import type { Draft } from "../../catalog/draft.ts";
import type { Definition, Kind } from "../../catalog/kinds.ts";
import { type Precondition, requirePrecondition } from "../../catalog/precondition.ts";
import type { Caller } from "../../engine/caller.ts";
import { Warning } from "../../engine/routing/warnings.ts";
import { savedWarnings } from "../../health/status/saved-warnings.ts";
import { refuseLargerBacklog } from "../../history/search/confirmed-backlog.ts";

/** The context of a `versioned` procedure. */
export interface Changer extends Caller {
  precondition: Precondition;
}

const Warnings = z.array(Warning).describe("The names in its settings that lead nowhere. It was saved all the same.");

/** The answer to a save, from the object's view. */
export function savedOf<Shape extends z.ZodRawShape>(
  view: z.ZodObject<Shape>,
): z.ZodObject<Shape & { warnings: typeof Warnings }> {
  return z.object({ ...view.shape, warnings: Warnings });
}

/** Makes a change of settings, unless the object is no longer as the caller saw it. */
export function change<T>({ services, scope, precondition }: Changer, edit: (draft: Draft) => T): Promise<T> {
  return changeSettings(services, scope, (draft) => {
    requirePrecondition(draft, precondition);
    return edit(draft);
  });
}

/** Makes the change, and gives the view of the object as it then is. `preview` is the count that was confirmed. */
export async function save<C extends Changer, K extends Kind, View extends object>(
  caller: C,
  viewOf: (caller: C, saved: Definition<K>) => View | Promise<View>,
  edit: (draft: Draft) => unknown,
  preview?: string,
): Promise<View & { warnings: Warning[] }> {
  await refuseLargerBacklog(caller, preview, edit);
  await change(caller, edit);
  const { catalog, precondition } = caller;
  const saved = catalog.get(precondition.kind as K, precondition.ref);
  const warnings = savedWarnings(caller, saved);
  return { ...(await viewOf(caller, saved)), warnings };
}

export async function remove(caller: Changer, edit: (draft: Draft) => unknown): Promise<{ deleted: true }> {
  await change(caller, edit);
  return { deleted: true };
}
