export interface Team {
  tenant: string;
  token: string;
  email: string;
  password: string;
}

declare global {
  namespace Cypress {
    interface Chainable {
      /** Gives the browser a session, without the form. */
      signIn(person: { email: string; password: string }): Chainable<Response<unknown>>;
      /** Makes a tenant with an owner and an API token. */
      createTeam(name: string): Chainable<Team>;
    }
  }
}

Cypress.Commands.add("signIn", ({ email, password }) =>
  cy.request<unknown>({
    method: "POST",
    url: "/api/auth/sign-in/email",
    headers: { origin: Cypress.config("baseUrl") },
    body: { email, password },
  }),
);

Cypress.Commands.add("createTeam", (name) => {
  const tenant = `${name}-${Date.now().toString(36)}`;
  const owner = { email: `owner@${tenant}.example`, password: "correct horse battery" };
  return cy.signalbox(["admin", "create-tenant", tenant, "--json"]).then(({ stdout }) =>
    cy
      .signalbox(["admin", "add-member", tenant, owner.email, "--role", "owner", "--password-stdin"], {
        input: owner.password,
      })
      .then(({ code, stderr }) => {
        expect(code, stderr).to.equal(0);
        return { ...(JSON.parse(stdout) as { tenant: string; token: string }), ...owner };
      }),
  );
});
