import { checkBothThemes } from "./support/accessibility.ts";
import { callApi, sendMessages, statusOf } from "./support/api.ts";
import { confirm, field, press, visit } from "./support/controls.ts";
import { ownTeam } from "./support/team.ts";

describe("import", () => {
  const team = ownTeam("import");
  beforeEach(() => cy.signIn(team));

  function openFile(contents: Uint8Array): void {
    cy.get("input[type=file]").selectFile({ contents, fileName: "input" }, { force: true });
  }

  it("tries an MQSC script in a dry run, and then runs it", () => {
    visit("/import?manager=EDGE");
    cy.get("textarea").type("* typed");
    const script = "\ufeffDEF QL(ORDERS) BOQNAME(ORDER) DESCR('é')\r\nDEF QL(B) MAXDEPT(1)\r\nSET AUTHREC PROFILE(B)";
    openFile(Cypress.Buffer.from(script, "utf16le"));
    cy.get("textarea").should("contain.value", "DESCR('é')");
    press("Dry run");
    cy.contains("1 command would succeed, 1 would fail, 1 skipped");
    cy.contains("tr", "Line 2").should("contain", 'Did you mean "MAXDEPTH"');
    cy.contains("section", "Not ready").should("contain", 'BOQNAME: There is no queue "ORDER"');
    statusOf(team.token, "/managers/EDGE").should("equal", 404);
    checkBothThemes();

    press("Run on EDGE");
    cy.contains("[role=dialog] button", "Run 1 command").click();
    cy.contains("The script ran on EDGE");
    statusOf(team.token, "/queues/ORDERS?manager=EDGE").should("equal", 200);
  });

  it("names the line of a fault in a configuration file, and applies a sound one", () => {
    visit("/import?tab=yaml");
    press("Load current settings");
    cy.get("textarea").should("contain.value", "version: 1");
    openFile(Cypress.Buffer.from("version: 1\n# Köln", "latin1"));
    cy.contains("Line 2: a character is not valid UTF-8");
    openFile(Cypress.Buffer.from("version: 1\nqueues:\n  - name: audit\n    jornal: true"));
    cy.get("textarea").should("contain.value", "jornal");
    press("Dry run");
    cy.contains("[role=alert]", "Line 4");

    openFile(Cypress.Buffer.from("version: 1\nqueues:\n  - name: audit\n    journal: true"));
    cy.get("textarea").should("contain.value", "journal");
    press("Dry run");
    cy.contains("tr", "audit").should("contain", "journal: ").and("contain", "Create");
    press("Apply");
    cy.contains("[role=dialog] button", "Apply 1 change").click();
    cy.contains("The file was applied");
    statusOf(team.token, "/queues/audit").should("equal", 200);
  });

  it("asks for a file's secrets, and shows the new plan in place of applying one that has gone stale", () => {
    callApi(team, "PUT /queues/old");
    sendMessages(team, "old", [{}]);
    visit("/import?tab=yaml");
    const auth = "{ type: bearer, token: { env: SHOP_TOKEN } }";
    openFile(
      Cypress.Buffer.from(`version: 1\nendpoints: [{ name: shop, url: "https://shop.invalid", auth: ${auth} }]`),
    );
    field("SHOP_TOKEN").type("t");
    field("Delete what is not in the file").click();
    press("Dry run");
    cy.contains("tr", "Discards 1 message");
    press("Apply");
    cy.contains("[role=dialog]", "discards 1 message");

    callApi(team, "PUT /queues/newcomer");
    sendMessages(team, "newcomer", [{}, {}]);
    confirm("Apply");
    cy.contains("[role=alert]", "The plan has changed");
    cy.contains("tr", "newcomer").should("contain", "Discards 2 messages");
    cy.request({ url: "/v1/queues/old", auth: { bearer: team.token } })
      .its("body.depth")
      .should("equal", 1);

    press("Apply");
    cy.contains("[role=dialog]", "discards 3 messages");
    confirm("Apply");
    cy.contains("The file was applied");
    statusOf(team.token, "/queues/newcomer").should("equal", 404);
  });
});
