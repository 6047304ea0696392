import { checkBothThemes } from "./support/accessibility.ts";
import { callApi, sendMessages } from "./support/api.ts";
import { chooseAction, confirm, field, figure, labelled, openTab, pick, press, visit } from "./support/controls.ts";
import { ownTeam } from "./support/team.ts";

describe("managers and channels", () => {
  const team = ownTeam("network");
  beforeEach(() => cy.signIn(team));

  it("creates a manager without replacing one, changes its settings and deletes it", () => {
    visit("/managers");
    press("New manager");
    field("Name").type("main{enter}");
    cy.contains("[role=alert]", "already a manager");
    field("Name").type("land{enter}");
    cy.contains("table[aria-label=Queues]", "SYSTEM.DEAD.LETTER");

    openTab("Settings");
    field("Report queue").click();
    cy.focused().type("reports");
    pick("reports");
    field("Tracking").click();
    field("Trigger interval").type("{selectAll}2.5{enter}");
    cy.contains("Settings saved");
    checkBothThemes();
    callApi(team, "GET /managers/mainland").should("include", {
      reportQueue: "reports",
      tracking: false,
      triggerInterval: 2.5,
    });

    chooseAction("Delete manager");
    cy.contains("[role=dialog] button", "Delete manager").click();
    cy.contains("[role=alert]", 'still has the queue "reports"');
    callApi(team, "DELETE /queues/reports?manager=mainland&force=true");
    confirm("Delete manager");
    cy.get("table[aria-label=Managers] tbody tr").should("have.length", 1);
    checkBothThemes();
  });

  it("connects two managers, holds a message while stopped, and carries it once started", () => {
    callApi(team, "PUT /managers/HQ");
    callApi(team, "PUT /queues/orders?manager=HQ");
    callApi(team, "PUT /queues/HQ");
    visit("/channels");
    cy.contains("No channels yet");
    press("Connect two managers");
    field("To").click();
    pick("HQ");
    cy.contains("[role=dialog] button", "Connect").click();
    cy.contains("[role=alert]", 'already has a queue named "HQ"');
    callApi(team, "DELETE /queues/HQ");
    confirm("Connect");
    cy.contains("h1", "main.HQ");
    sendMessages(team, "orders@HQ", [{}]);
    figure("Transferred").should("have.text", "1");

    press("Stop");
    cy.contains("[role=alert]", "It is stopped");
    sendMessages(team, "orders@HQ", [{}]);
    figure("Waiting").should("have.text", "1");
    checkBothThemes();
    press("Start");
    figure("Transferred").should("have.text", "2");

    openTab("Settings");
    field("Batch size").type("{selectAll}50{enter}");
    cy.contains("Settings saved");
    callApi(team, "GET /channels/main.HQ").should("include", { batchSize: 50 });
    const long = "warehouse-in-rotterdam-north-terminal-two";
    callApi(team, `PUT /managers/${long}`);
    callApi(team, `PUT /channels/head-office.to.${long}?manager=${long}`, { type: "receiver" });
    cy.contains("[aria-label=Breadcrumb] a", "Channels").click();
    cy.get("table[aria-label=Channels] tbody tr").should("have.length", 5);
    checkBothThemes();
    cy.contains("tr", long).should("contain", "Inactive");
    for (const width of [1280, 390]) {
      cy.viewport(width, 800);
      labelled("Channels table").should((list) => expect(list.prop("scrollWidth")).to.equal(list.prop("clientWidth")));
    }
  });

  it("pairs a sender over HTTP with a credential, which stops working when it is revoked", () => {
    callApi(team, "PUT /managers/FAR");
    callApi(team, "PUT /queues/FAR", { type: "transmission" });
    callApi(team, "PUT /channels/IN?manager=FAR", { type: "receiver" });
    visit("/channels/IN?manager=FAR");
    press("New credential");
    labelled("queue 1").type("*{enter}");
    cy.contains("code", "sbc_").invoke("text").as("credential", { type: "static" });
    checkBothThemes();

    visit("/channels?new=1");
    field("Name").type("IN");
    field("Transmission queue").click();
    pick("FAR");
    confirm("Create channel");
    press("Pair with another installation");
    field("URL").type(Cypress.config("baseUrl") ?? "", { delay: 0 });
    field("Credential").type("wrong{enter}");
    cy.contains("[role=alert]", "must be a credential");
    cy.get<string>("@credential").then((credential) =>
      field("Credential").type(`{selectAll}${credential}`, { delay: 0 }),
    );
    confirm("Pair");
    press("Ping");
    cy.contains("[role=status]", 'The manager "FAR" answered');

    visit("/channels/IN?manager=FAR");
    cy.get("[aria-label^=Revoke]").click();
    cy.contains("sbc_").should("not.exist");
    confirm("Revoke credential");
    visit("/channels/IN");
    press("Ping");
    cy.contains("The ping failed");
    press("Unpair");
    confirm("Unpair");
    cy.contains("It paired itself");
    chooseAction("Delete channel");
    confirm("Delete channel");
    cy.location("pathname").should("match", /\/channels$/);
  });
});
