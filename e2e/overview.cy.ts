import { checkBothThemes } from "./support/accessibility.ts";
import { callApi, sendMessages } from "./support/api.ts";
import { labelled, press, step, untilLive, visit } from "./support/controls.ts";
import { ownTeam } from "./support/team.ts";

const node = (name: string) => cy.contains("[data-node]", name);
const palette = () => cy.get("[role=dialog] [role=combobox]");

describe("overview, map and palette", () => {
  const team = ownTeam("overview", beforeEach);
  beforeEach(() => cy.signIn(team));

  it("guides an empty tenant to a real timeline, also across a reload", () => {
    visit("/map");
    cy.contains("Nothing to draw yet");
    cy.contains("a", "Open the guide").click();
    cy.contains("button", "Create the queue");
    checkBothThemes();

    press("Create the queue");
    press("Create the endpoint");
    cy.contains("button", "Create the rule");
    cy.reload();
    untilLive();
    press("Create the rule");
    press("Create the trigger");
    press("Send and open its timeline");

    cy.contains("h1", "First order");
    step("503");
    step("200");
  });

  it("leads with what needs attention, and draws it on a map that holds still", () => {
    callApi(team, "PUT /queues/orders");
    callApi(team, "PUT /endpoints/shop", { url: "https://inbox.signalbox.invalid" });
    callApi(team, "PUT /rules/call", { action: { type: "webhook", endpoint: "shop" } });
    callApi(team, "PUT /triggers/on-order", { queue: "orders", rules: ["call"] });
    callApi(team, "PUT /managers/EDGE");
    callApi(team, "PUT /queues/far?manager=EDGE");

    visit("/?range=6h");
    cy.contains("Nothing needs attention");
    cy.get("figure").should("have.length", 4);
    cy.contains("[aria-label='Time range'] *", "15m").click();
    cy.location("search").should("equal", "?range=15m");
    callApi(team, "PATCH /endpoints/shop", { paused: true });
    cy.contains("section", "Needs attention")
      .contains("a", '"shop" is paused')
      .should("have.attr", "href")
      .and("match", /\/endpoints\/shop$/);
    checkBothThemes();

    cy.contains("main a", "Map").click();
    node("shop").should("contain", "Paused").and("be.visible");
    node("on-order").should("contain", "Held up");
    checkBothThemes();
    node("shop").then(([before]) => {
      const place = before?.getBoundingClientRect().toJSON();
      callApi(team, "PATCH /endpoints/shop", { paused: false });
      node("shop").should(([after]) => {
        expect(after?.textContent).not.to.contain("Paused");
        expect(after?.getBoundingClientRect().toJSON()).to.deep.equal(place);
      });
    });

    cy.viewport(390, 800);
    labelled("Filter by name").type("far");
    // A pause after "f" would also leave one node, and the map would then be redrawn under the click.
    cy.location("search").should("contain", "search=far");
    cy.get("[data-node]").should("have.length", 1);
    node("far").click();
    cy.location("href").should("match", /\/queues\/far\?manager=EDGE$/);
  });

  it("jumps to a page, a name and a pasted webhook-id", () => {
    callApi(team, "PUT /queues/refunds");
    visit("/");

    cy.get("body").type("{ctrl+k}");
    palette().type("ref");
    cy.contains("[role=option]", "refunds");
    checkBothThemes();
    palette().type("unds");
    cy.contains("[role=option][aria-selected=true]", "refunds");
    palette().type("{enter}");
    cy.contains("h1", "refunds");

    press("Search");
    palette().type("dead");
    cy.contains("[role=option][aria-selected=true]", "Dead letters");
    palette().type("{enter}");
    cy.contains("h1", "Dead letters");

    sendMessages(team, "refunds", [{ label: "Refund 7" }]).then((id) => {
      cy.get("body").type("{meta+k}");
      palette().type(`${id}_1_2_3{enter}`, { delay: 0 });
    });
    cy.contains("h1", "Refund 7");
  });
});
