import { callApi } from "./support/api.ts";
import { chooseAction, confirm, field, openTab, pick, press, visit } from "./support/controls.ts";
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

it("sets up OAuth2, and says what is wrong with a pasted certificate and with the token server", () => {
  callApi(team, "PUT /endpoints/erp", { url: "https://inbox.signalbox.invalid" });
  visit("/endpoints/erp?tab=settings");
  field("Authentication").select("OAuth2 client credentials");
  cy.startReceiver(503).then((url) => field("Token URL").type(url, { delay: 0 }));
  field("Client ID").type("a");
  field("Client secret").type("b");
  cy.contains("summary", "Client certificate").click();
  field("Certificate authority").type("ca.pem", { delay: 0 });
  press("Save settings");
  cy.contains("[role=alert]", "contents of a PEM file");
  press("Remove");
  press("Save settings");
  field("Client secret").should("have.value", "");
  press("Send a test");
  cy.contains("[role=dialog] button[type=submit]", "Send").click();
  cy.contains("[role=dialog]", /The token server at .* answered 503/);
});

it("shows the second of two people who save one field the other's value and name, and keeps their typing", () => {
  callApi(team, "PUT /queues/shared");
  visit("/queues/shared?tab=settings");
  field("Description").type("mine");
  field("Default priority").type("{selectAll}7");
  // The other person's save lands after this one was sent, so no refresh can have warned of it.
  cy.intercept({ method: "POST", url: "/trpc/queues.patch*", times: 1 }, async () => {
    await fetch("/v1/queues/shared", {
      method: "PATCH",
      headers: { authorization: `Bearer ${team.token}` },
      body: JSON.stringify({ description: "theirs", maxDepth: 50 }),
    });
  });
  press("Save settings");
  cy.contains("[role=alert]", "changed while you were editing")
    .should("contain", "theirs")
    .and("contain", "Saved by the token");
  field("Description").should("have.value", "mine");
  callApi(team, "GET /queues/shared").should("include", { description: "theirs", defaultPriority: 3 });
  press("Keep mine");
  press("Save settings");
  cy.contains("Settings saved");
  callApi(team, "GET /queues/shared").should("include", { description: "mine", defaultPriority: 7, maxDepth: 50 });

  openTab("Changes");
  cy.contains("section", "Greatest depth").contains("button", "Put back").click();
  cy.contains("[role=dialog]", "Changed again since: Description.");
  confirm("Put back anyway");
  callApi(team, "GET /queues/shared").should("include", { description: "", defaultPriority: 7, maxDepth: 5_000_000 });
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

it("shows a saved rule's fault under its field, until that field is changed", () => {
  callApi(team, "PUT /queues/starts");
  callApi(team, "PUT /rules/load", { action: { type: "forward", queues: ["starts"] } });
  visit("/rules/load");
  cy.contains("[role=radio]", "Command").click();
  field("Program").type("/bin/load{enter}", { delay: 0 });
  field("Initiation queue").should("have.attr", "aria-invalid", "true").click();
  pick("starts");
  field("Initiation queue").should("not.have.attr", "aria-invalid");
  press("Discard changes");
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
