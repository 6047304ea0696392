import type { Team } from "./support/sign-in.ts";

describe("import", () => {
  let team: Team;

  before(() =>
    cy.createTeam("import").then((made) => {
      team = made;
    }),
  );
  beforeEach(() => cy.signIn(team));

  function statusOf(path: string) {
    return cy.request({ url: path, auth: { bearer: team.token }, failOnStatusCode: false }).its("status");
  }

  function openFile(contents: Uint8Array): void {
    cy.get("input[type=file]").selectFile({ contents, fileName: "input" }, { force: true });
  }

  it("tries an MQSC script in a dry run, and then runs it", () => {
    cy.visit("/import?manager=EDGE");
    cy.get("textarea").type("* typed");
    const script = "\ufeffDEF QL(ORDERS) BOQNAME(ORDER) DESCR('é')\r\nDEF QL(B) MAXDEPT(1)\r\nSET AUTHREC PROFILE(B)";
    openFile(Cypress.Buffer.from(script, "utf16le"));
    cy.get("textarea").should("contain.value", "DESCR('é')");
    cy.contains("button", "Dry run").click();
    cy.contains("1 command succeeded, 1 failed, 1 skipped");
    cy.contains("tr", "Line 2").should("contain", 'Did you mean "MAXDEPTH"');
    cy.contains("section", "Not ready").should("contain", 'Did you mean "ORDERS"');
    statusOf("/v1/managers/EDGE").should("equal", 404);
    cy.injectAxe();
    cy.checkA11y();

    cy.contains("button", "Run on EDGE").click();
    cy.contains("[role=dialog] button", "Run 1 command").click();
    cy.contains("The script ran on EDGE");
    statusOf("/v1/queues/ORDERS?manager=EDGE").should("equal", 200);
  });

  it("names the line of a fault in a configuration file, and applies a sound one", () => {
    cy.visit("/import?tab=yaml");
    cy.contains("button", "Load current settings").click();
    cy.get("textarea").should("contain.value", "version: 1");
    openFile(Cypress.Buffer.from("version: 1\nqueues:\n  - name: audit\n    jornal: true"));
    cy.get("textarea").should("contain.value", "jornal");
    cy.contains("button", "Dry run").click();
    cy.contains("[role=alert]", "Line 4");

    openFile(Cypress.Buffer.from("version: 1\nqueues:\n  - name: audit\n    journal: true"));
    cy.get("textarea").should("contain.value", "journal");
    cy.contains("button", "Dry run").click();
    cy.contains("tr", "audit").should("contain", "journal: ").and("contain", "Create");
    cy.contains("button", "Apply").click();
    cy.contains("[role=dialog] button", "Apply 1 change").click();
    cy.contains("The file was applied");
    statusOf("/v1/queues/audit").should("equal", 200);
  });
});
