import { text } from "node:stream/consumers";
import { z } from "zod";
import { createPerson } from "../../server/identity/accounts/create-person.ts";
import { Email, hashPassword, Password } from "../../server/identity/accounts/credentials.ts";
import { createInvitation } from "../../server/identity/accounts/invitations.ts";
import { addMember } from "../../server/identity/accounts/members.ts";
import { findTenant } from "../../server/identity/operator/find-tenant.ts";
import { Role } from "../../server/identity/tenants/grants.ts";
import { Scope } from "../../server/identity/tenants/scope.ts";
import { invalidInput } from "../../server/platform/errors.ts";
import type { AdminOptions } from "./admin-commands.ts";
import { requireInstallation } from "./require-installation.ts";
import { withInstallation } from "./with-installation.ts";

export interface AddMemberOptions extends AdminOptions {
  role: string;
  passwordStdin?: boolean;
}

const Member = z.object({ email: Email, role: Role, password: Password.optional() });

export async function addMemberCommand(tenant: string, address: string, options: AddMemberOptions): Promise<void> {
  requireInstallation(options.dataDir);
  const given = options.passwordStdin ? (await text(process.stdin)).replace(/\r?\n$/, "") : undefined;
  const parsed = Member.safeParse({ email: address, role: options.role, password: given });
  if (!parsed.success) throw invalidInput(parsed.error);
  const { email, role, password } = parsed.data;
  const link = await withInstallation(options, async (host) => {
    const scope = Scope.ofSystem((await findTenant(host, tenant)).id, "operator");
    if (password === undefined) return createInvitation(host, scope, { email, role });
    const passwordHash = await hashPassword(password);
    await host.prisma.$transaction(async (transaction) => {
      const person =
        (await transaction.user.findUnique({ where: { email } })) ??
        (await createPerson(transaction, { email, passwordHash }));
      await addMember(host, transaction, scope, person, role);
    });
    return undefined;
  });
  const told = link
    ? `Give ${email} this link to join "${tenant}". It works once, for 7 days:\n${link}`
    : `Added ${email} to "${tenant}" as ${role}. An account that already existed keeps its password.`;
  console.log(options.json ? JSON.stringify({ tenant, email, role, link }) : told);
}
