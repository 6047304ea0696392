// A process that makes a team for each message that it gets. It does what `admin create-tenant` and `admin add-member`
// do, but loads the server's code once, where those two commands would take seconds over it for every team.
import { withInstallation } from "../../cli/admin/with-installation.ts";
import { createTenant } from "../../server/catalog/create-tenant.ts";
import { createPerson } from "../../server/identity/accounts/create-person.ts";
import { hashPassword } from "../../server/identity/accounts/credentials.ts";
import { addMember } from "../../server/identity/accounts/members.ts";
import { createToken } from "../../server/identity/tenants/create-token.ts";
import { FULL_ACCESS } from "../../server/identity/tenants/grants.ts";
import type { Team } from "./sign-in.ts";

const password = "correct horse battery";
const hashed = hashPassword(password);

function makeTeam(tenant: string): Promise<Team> {
  return withInstallation({}, async (host) => {
    const scope = await createTenant(host, tenant, "operator");
    const { token } = await createToken(host, scope, { name: "first token", grants: FULL_ACCESS, expiresAt: null });
    const owner = { email: `owner@${tenant}.example`, passwordHash: await hashed };
    await host.prisma.$transaction(async (transaction) =>
      addMember(host, transaction, scope, await createPerson(transaction, owner), "owner"),
    );
    return { tenant, token, email: owner.email, password };
  });
}

process.on("message", async (tenant: string) => {
  process.send?.(await makeTeam(tenant).catch((error) => ({ error: `${error}` })));
});
