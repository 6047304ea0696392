import { checkBothThemes } from "./support/accessibility.ts";
import { callApi } from "./support/api.ts";
import { chooseAction, confirm, field, labelled, openTab, pick, press, visit } from "./support/controls.ts";
import { ownTeam } from "./support/team.ts";

/** The HMAC-SHA256 of `{}` with the key `key`, in hex. */
const signature = "a777724d943eb48dc69bca8a4a6d57a04db3f9ec7e1de4e581e860265bdf3032";

describe("sources and alerts", () => {
  const team = ownTeam("sources");
  beforeEach(() => cy.signIn(team));

  it("makes a schedule, which is put into words as it is typed, and runs it", () => {
    callApi(team, "PUT /queues/jobs");
    visit("/schedules");
    press("New schedule");
    field("Name").type("leap");
    field("Cron expression").clear().type("0 9 30 2 *");
    cy.contains("It never comes");
    field("Cron expression").clear().type("0 9 29 2 *");
    cy.contains("li", /29 February \d{4} at 09:00/);
    field("Queue or topic").click();
    pick("jobs");
    confirm("Create schedule");
    cy.contains("It has not run yet");
    press("Run now");
    cy.contains("tr", "Run by").contains("a", "msg_");
    callApi(team, "PATCH /schedules/leap", { description: "changed by somebody else" });
    press("Disable");
    cy.contains("None, while it is disabled");
  });

  it("makes a source whose URL takes a request signed with the secret that was typed", () => {
    callApi(team, "PUT /queues/payments");
    visit("/sources");
    cy.contains("No sources yet");
    press("New source");
    field("Name").type("shop");
    field("Provider").select("Plain HMAC");
    field("Queue").click();
    pick("payments");
    confirm("Create source");
    cy.contains("Needs a secret");
    cy.contains("code", "/v1/hooks/").invoke("text").as("url", { type: "static" });
    field("Signing secret").type("key{enter}");
    cy.contains("button", "Replace secret");
    field("Signing secret").should("have.value", "");
    checkBothThemes();

    openTab("Settings");
    field("Signature header").type("{selectAll}x-shop{enter}");
    cy.contains("Settings saved");
    cy.get<string>("@url").then((url) =>
      cy.request({ method: "POST", url, body: "{}", headers: { "x-shop": signature } }),
    );
    callApi(team, "GET /queues/payments").should("include", { depth: 1 });
    cy.get<string>("@url").then((url) => cy.request({ method: "POST", url, body: "{}", failOnStatusCode: false }));
    cy.contains("section[aria-label=Status]", "It refused its latest request");
    chooseAction("Delete source");
    confirm("Delete source");
    cy.contains("No sources yet");
  });

  it("makes an alert, shows it firing and its webhook sent, then edits, disables and deletes it", () => {
    cy.startReceiver(200).then((url) => callApi(team, "PUT /endpoints/pager", { url }));
    callApi(team, "PUT /channels/SHOP.IN", { type: "receiver" });
    callApi(team, "POST /channels/SHOP.IN/stop");
    visit("/alerts");
    cy.contains("No alerts yet");
    press("New alert");
    field("Name").type("links");
    field("Fires when").select("A channel is down");
    field("Call an endpoint").click();
    pick("pager");
    confirm("Create alert");

    cy.contains("table[aria-label=Alerts] button", "links").click();
    press("Add address");
    labelled("address 1").type("ops{enter}");
    cy.get("[role=dialog] [role=alert]").should("contain", "Item 1: ").and("contain", "email");
    cy.contains("No mail can be sent");
    checkBothThemes();
    labelled("address 1").type("@example.com");
    confirm("Save alert");
    cy.contains("table[aria-label=Alerts]", "pager, ops@example.com");

    cy.contains("[aria-label='Firing now'] a", "SHOP.IN");
    cy.contains("table[aria-label=Notifications] tr", "pager").should("contain", "Sent");
    checkBothThemes();
    cy.contains("table[aria-label=Notifications] tr", "pager").contains("button", "links fired").click();
    cy.contains("[role=dialog]", "alert.firing").find("[aria-label=Close]").click();
    chooseAction("Disable", "Actions for links");
    labelled("Firing now").should("not.exist");
    chooseAction("Delete alert", "Actions for links");
    confirm("Delete alert");
    cy.contains("No alerts yet");
  });
});
