import { checkBothThemes } from "./support/accessibility.ts";
import { field, press, visit } from "./support/controls.ts";

const email = "first@set-up.example";
const link: string = Cypress.env("setupLink");

it("makes the first account by the one-time link, which then no longer works", () => {
  visit("/sign-in");
  cy.contains("No operator yet");

  visit(link);
  field("Email").type(email);
  field("Password").type("correct horse battery");
  // The field suggests a tenant that exists, and the guide is for an empty one.
  field("Tenant").clear().type("first");
  checkBothThemes();
  press("Create account");
  cy.contains("h1", "Welcome to Signalbox");
  cy.contains("button", "Create the queue");
  cy.contains("header button", email).click();
  cy.contains("[role=menuitem]", "All tenants");

  // No link works while there is an operator. Without one, only having been used can stop this link.
  cy.signalbox(["admin", "set-operator", email, "--remove"]).its("code").should("equal", 0);
  visit(link);
  cy.contains("[role=alert]", "This link has been used");
  cy.get("form").should("not.exist");
});
