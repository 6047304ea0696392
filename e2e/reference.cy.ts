import { checkBothThemes } from "./support/queue-pages.ts";

describe("the API reference", () => {
  it("finds an operation, and shows its fields and a command at a URL of its own", () => {
    cy.createTeam("reference").then((team) => cy.signIn(team));
    cy.visit("/reference?search=channels+pair");
    cy.contains("main button", "Pair a sender").click();
    cy.location("search").should("contain", "operation=");
    cy.reload();
    cy.get("[role=dialog]").should("contain", "curl").and("contain", "credential").and("contain", "manage");
    checkBothThemes();
    cy.get("[role=dialog] [aria-label=Close]").click();
    checkBothThemes();
    cy.get("[aria-label='Find an operation']").type("zz");
    cy.contains("No operation matches");
  });
});
