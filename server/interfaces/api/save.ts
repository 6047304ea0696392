import type { Catalog } from "../../catalog/catalog.ts";
import { changeSettings } from "../../catalog/change-settings.ts";
import type { Draft } from "../../catalog/draft.ts";
import type { Definition, Kind, Ref } from "../../catalog/kinds.ts";
import type { Scope } from "../../identity/tenants/scope.ts";
import type { Context } from "./procedures.ts";
import type { Services } from "./services.ts";

/** The context of an authorised procedure. */
export interface Caller extends Pick<Context, "roomForAnswer"> {
  services: Services;
  scope: Scope;
  catalog: Catalog;
}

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
