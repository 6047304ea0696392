import { callApi } from "./support/api.ts";
import { chooseAction, confirm, field, openTab, press, visit } from "./support/controls.ts";
import { ownTeam } from "./support/team.ts";

const team = ownTeam("forms");
beforeEach(() => cy.signIn(team));
// While there is an operator the set-up link does not work, so none is left behind, even by a failure.
after(() => cy.signalbox(["admin", "set-operator", team.email, "--remove"]));

it("shows a later change made elsewhere in fields that were saved, even one that came back reworded", () => {
  cy.startReceiver(200).then((url) => callApi(team, "PUT /endpoints/shop", { url }));
  visit("/endpoints/shop?tab=settings");
  field("Description").type("mine");
  field("Retry after").type("{selectAll}60s{enter}", { delay: 0 });
  field("Retry after").should("have.value", "1m");
  callApi(team, "PATCH /endpoints/shop", { description: "theirs" });
  field("Description").should("have.value", "theirs");
});

for (const { path, page, settings, theirs } of [
  { path: "/managers/EAST", page: "/managers/EAST?tab=settings", settings: {}, theirs: { triggerInterval: 7 } },
  {
    path: "/sources/shop",
    page: "/sources/shop?tab=settings",
    settings: { provider: "hmac", queue: "orders" },
    theirs: { toleranceSeconds: 7 },
  },
  { path: "/alerts/slow", page: "/alerts?alert=slow", settings: { type: "oldestAge" }, theirs: { ageSeconds: 7 } },
]) {
  it(`saves one field of ${path} without undoing somebody's change to another`, () => {
    callApi(team, "PUT /queues/orders");
    callApi(team, `PUT ${path}`, settings);
    visit(page);
    field("Description").type("mine");
    callApi(team, `PATCH ${path}`, theirs);
    field("Description").type("{enter}");
    cy.contains(/(Settings|Alert) saved/);
    callApi(team, `GET ${path}`).should("include", { description: "mine", ...theirs });
  });
}

it("keeps a rule's unsaved edits during a look at its versions", () => {
  cy.startReceiver(200).then((url) => callApi(team, "PUT /endpoints/billing", { url }));
  callApi(team, "PUT /rules/bill", { action: { type: "webhook", endpoint: "billing" } });
  visit("/rules/bill");
  field("Description").type("draft");
  openTab("Versions");
  cy.contains("In use");
  field("Description").should("not.be.visible");
  openTab("Definition");
  field("Description").should("be.visible").and("have.value", "draft");
});

it("keeps a new token on screen after a click beside its dialog", () => {
  visit("/settings");
  press("New token");
  field("Name").type("shop{enter}");
  cy.contains("[role=dialog] code", "sbx_");
  cy.get("[role=dialog]").prev().click("bottomLeft");
  cy.contains("[role=dialog][data-state=open] code", "sbx_");
  press("Done");
});

it("sends only the quota that was changed", () => {
  cy.signalbox(["admin", "set-operator", team.email]);
  cy.intercept("POST", "/trpc/*").as("save");
  visit(`/operator?search=${team.tenant}`);
  chooseAction("Edit quotas", `Actions for ${team.tenant}`);
  field("Objects").type("{selectAll}50");
  confirm("Save quotas");
  cy.wait("@save").its("request.body.0.quotas").should("deep.equal", { objects: 50 });
});
