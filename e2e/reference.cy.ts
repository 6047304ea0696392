import { checkBothThemes } from "./support/accessibility.ts";
import { labelled, untilLive, visit } from "./support/controls.ts";

describe("the API reference", () => {
  it("finds an operation, and shows its fields and a command at a URL of its own", () => {
    cy.createTeam("reference").then((team) => cy.signIn(team));
    visit("/reference?search=channels+pair");
    cy.contains("main button", "Pair a sender").click();
    cy.location("search").should("contain", "operation=");
    cy.reload();
    untilLive();
    cy.get("[role=dialog]").should("contain", "curl").and("contain", "credential").and("contain", "manage");
    checkBothThemes();
    cy.get("[role=dialog] [aria-label=Close]").click();
    checkBothThemes();
    labelled("Find an operation").type("zz");
    cy.contains("No operation matches");
  });
});
