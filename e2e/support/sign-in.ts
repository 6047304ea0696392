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

Cypress.Commands.add("createTeam", (name) => cy.task<Team>("createTeam", `${name}-${Date.now().toString(36)}`));
