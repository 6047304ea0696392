import { confirm, field, press, untilLive, verbatim, visit } from "./support/controls.ts";
import type { ProviderClient } from "./support/identity-provider.ts";
import { ownTeam } from "./support/team.ts";

const team = ownTeam("sso");

it("sets up a provider, requires it, and signs a newcomer in through it", () => {
  let issuer = "";
  const logInAtProvider = (user: string): void => {
    cy.then(() =>
      cy.origin(issuer, { args: user }, (name) => {
        cy.get("input[name=user]").type(`${name}{enter}`, { delay: 0 });
      }),
    );
  };
  const settings = `/t/${team.tenant}/settings?tab=sso`;

  cy.signIn(team);
  visit(settings);
  press("Set up a provider");
  cy.contains("code", "/api/auth/sso/callback/")
    .then((uri) => cy.task<ProviderClient>("startProvider", uri.text()))
    .then((client) => {
      issuer = client.issuer;
      field("Issuer").type(issuer, verbatim);
      field("Client ID").type(client.clientId, verbatim);
      field("Client secret").type(client.clientSecret, verbatim);
    });
  field("Default role").select("viewer");
  field("Domains").type("example.com", verbatim);
  confirm("Save");
  cy.contains("button", "Require single sign-on").should("be.disabled");

  press("Try signing in");
  logInAtProvider(team.email);
  press("Require single sign-on");
  confirm("Require it");
  cy.contains("button", "Stop requiring it");

  cy.clearAllCookies();
  visit(`/sign-in?next=/t/${team.tenant}/settings`);
  press(`Continue with ${team.tenant}`);
  logInAtProvider("unverified");
  cy.contains("[role=alert]", "The provider has not verified eve@example.com");
  untilLive();
  cy.injectAxe();
  cy.checkA11y();

  cy.clearAllCookies();
  press(`Continue with ${team.tenant}`);
  logInAtProvider("ada@example.com");
  cy.contains(`Your role in ${team.tenant} is viewer.`);

  // The owner's password is no longer enough, until the operator steps in.
  cy.signIn(team);
  visit(settings);
  cy.contains("h1", `${team.tenant} requires single sign-on`);
  cy.signalbox(["admin", "stop-requiring-sso", team.tenant]).its("code").should("equal", 0);
  cy.contains("Not required");
});
