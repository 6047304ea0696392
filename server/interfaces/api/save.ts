import { changeSettings } from "../../catalog/change-settings.ts";
import type { Draft } from "../../catalog/draft.ts";
import type { Definition, Kind, Ref } from "../../catalog/kinds.ts";
import type { Caller } from "../../engine/caller.ts";

/** Makes a change of settings, and gives the object as it then is. */
export async function save<K extends Kind>(
  caller: Caller,
  kind: K,
  ref: Ref,
  edit: (draft: Draft) => unknown,
): Promise<Definition<K>> {
  await changeSettings(caller.services, caller.scope, edit);
  return caller.catalog.get(kind, ref);
}

export async function remove({ services, scope }: Caller, edit: (draft: Draft) => unknown): Promise<{ deleted: true }> {
  await changeSettings(services, scope, edit);
  return { deleted: true };
}
