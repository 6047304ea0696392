import { callApi } from "./support/api.ts";
import { confirm, field, press, row, verbatim, visit } from "./support/controls.ts";
import { ownTeam } from "./support/team.ts";

describe("topics", () => {
  const team = ownTeam("topics");

  it("makes a topic and a subscription, publishes, and shows the delivery", () => {
    cy.signIn(team);
    visit("/topics?new=1");
    field("Name").type("events{enter}");
    cy.contains("No subscriptions yet");

    press("New subscription");
    field("Name").type("billing", verbatim);
    cy.startReceiver(200).as("receiver");
    cy.get<string>("@receiver").then((url) => field("URL").type(url, verbatim));
    press("Create subscription");
    cy.contains("[role=dialog] code", "whsec_");
    press("Done");

    cy.contains("a", "Publish a message").click();
    cy.contains("[role=dialog]", "Publish a message to events");
    field("Body").type('{"total":120}', verbatim);
    confirm("Publish");
    cy.get<string>("@receiver")
      .then((url) => cy.receivedRequests(url, 1))
      .its("0.body")
      .should("equal", '{"total":120}');

    cy.location("pathname").should("contain", "/messages/");
    cy.contains("nav a", "Subscriptions").click();
    cy.contains("table[aria-label=Subscriptions] a", "billing").click();
    row("Delivered").find("button").click();
    cy.contains("[role=dialog] summary", "HTTP 200");
  });

  it("makes a subscription that sends batches", () => {
    cy.signIn(team);
    callApi(team, "PUT /topics/sales", {});
    visit("/topics/sales?new=1");
    field("Name").type("warehouse", verbatim);
    cy.startReceiver(200).as("receiver");
    cy.get<string>("@receiver").then((url) => field("URL").type(url, verbatim));
    field("Send in batches").click();
    field("Most messages").type("2");
    press("Create subscription");
    press("Done");
    cy.contains("Of up to 2, within 1 s");

    callApi(team, "POST /topics/sales/messages/batch", { messages: [{ body: "a" }, { body: "b" }] });
    cy.get<string>("@receiver")
      .then((url) => cy.receivedRequests(url, 1))
      .its("0.body")
      .should((body) => expect(JSON.parse(body).data).to.have.length(2));
  });
});
