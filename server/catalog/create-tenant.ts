import { Scope } from "../identity/tenants/scope.ts";
import { invalidInput, Refusal } from "../platform/errors.ts";
import { changeSettings, type SettingsHost } from "./change-settings.ts";
import { defineManager, ManagerInput } from "./managers/define-manager.ts";
import { MAIN_MANAGER, Name } from "./names.ts";

/** Makes a tenant with its manager `main`, and gives a scope with every permission in it. */
export async function createTenant(host: SettingsHost, name: string, by: string): Promise<Scope> {
  const parsed = Name.safeParse(name);
  if (!parsed.success) throw invalidInput(parsed.error);
  const [tenant] = await host.prisma.tenant.createManyAndReturn({ data: { name }, skipDuplicates: true });
  if (!tenant) throw new Refusal("conflict", `There is already a tenant "${name}".`);
  const scope = Scope.ofSystem(tenant.id, by);
  await changeSettings(host, scope, (draft) => defineManager(draft, ManagerInput.parse({ name: MAIN_MANAGER })));
  return scope;
}
