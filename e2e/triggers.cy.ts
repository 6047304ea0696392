import { checkBothThemes } from "./support/accessibility.ts";
import { callApi, sendMessages, webhookQueue } from "./support/api.ts";
import {
  chooseAction,
  confirm,
  field,
  labelled,
  openTab,
  pick,
  press,
  pressEnter,
  row,
  step,
  verbatim,
  visit,
} from "./support/controls.ts";
import { ownTeam } from "./support/team.ts";

describe("triggers, rules, endpoints and processes", () => {
  const team = ownTeam("triggers");
  beforeEach(() => cy.signIn(team));

  it("checks the queue, makes a rule in the wizard, reorders, detaches and explains serializing", () => {
    webhookQueue(team, "stock", [200], []);
    callApi(team, "PUT /queues/audit");
    callApi(team, "PATCH /triggers/stock", { processing: "transactional" });
    visit("/triggers/new?queue=stok");
    field("Name").type("new{enter}");
    cy.contains("[role=alert]", "stok");
    field("Queue").click();
    pick("stock");
    cy.contains("stock is serialized, so this trigger will be too");
    cy.contains("[role=radio]", "Peek").click();
    checkBothThemes();
    press("Next");

    labelled("Attach a rule").click();
    pick("stock");
    press("New rule");
    field("Name").type("copy");
    cy.contains("[role=radio]", "Forward").click();
    labelled("queue 1").click();
    pick("audit");
    confirm("Create rule");
    cy.focused().should("have.text", "New rule");
    labelled("Move copy up").focus();
    pressEnter();
    cy.contains("[role=status]", "copy is rule 1 of 2");
    cy.focused().should("have.attr", "aria-label", "Move copy up");
    checkBothThemes();
    press("Create trigger");

    press("Attach or reorder");
    labelled("Attached rules").find("li").should("have.length", 2).first().should("contain", "copy");
    labelled("Detach stock").click();
    press("Save trigger");
    cy.contains("h2", "Its queue");
    labelled("Attached rules").find("li").should("have.length", 1);
    checkBothThemes();

    cy.contains("nav a", "Triggers").click();
    row("Peek").should("contain", "Because of stock");
    labelled("Enable stock").click();
    row("Transactional").should("contain", "Disabled");
    row("Peek").should("not.contain", "Because of");
    callApi(team, "DELETE /queues/stock");
    row("Peek").should("contain", "Broken link");
    checkBothThemes();
    cy.contains("tbody a", "new").click();
    cy.contains("It waits for a local queue");
    chooseAction("Delete trigger");
    confirm("Delete trigger");
    cy.get("tbody tr").should("have.length", 1);
  });

  it("edits a rule as a form and as CEL, tries it on recent messages, and rolls it back", () => {
    webhookQueue(team, "orders", [200], []);
    callApi(team, "PATCH /rules/orders", { conditions: ["json.total > 100"] });
    callApi(team, "PATCH /triggers/orders", { processing: "peek" });
    sendMessages(
      team,
      "orders",
      [50, 150].map((total) => ({ label: `<b>${total}</b>`, body: JSON.stringify({ total }) })),
    );
    visit("/rules/orders");
    cy.contains("1 of 2 matched");
    labelled("Value of condition 1").should("have.value", "100").type("{selectAll}10");
    cy.contains("li", "<b>50</b>").should("contain", "Now matches");

    press("Edit as CEL");
    labelled("CEL of condition 1").should("have.text", "json.total > 10").type("{end} && prio");
    cy.contains("[role=alert]", "prio");
    cy.get(".cm-lintRange-error").should("have.text", "prio");
    cy.contains(".cm-tooltip-autocomplete li", "priority").click();
    labelled("CEL of condition 1").type("{end} == 3");
    cy.contains("Only CEL can say this");
    field("Build a new body").click();
    labelled("Body template").type(`{"sum": \${json.total * 2}}`, verbatim);
    labelled("Selected trial").should("contain", "priority was 3").and("contain", "300");
    checkBothThemes();
    press("Save new version");
    cy.contains("[role=dialog]", "1 message will be acted on");
    confirm("Save new version");
    cy.contains("Version 3");

    openTab("Versions");
    cy.contains("section", "In use").find("ins").should("contain", "json.total > 10 && priority == 3");
    checkBothThemes();
    press("Roll back to 2");
    confirm("Roll back");
    cy.contains("h2", "Version 4");
    openTab("Definition");
    labelled("Value of condition 1").should("have.value", "100");
    chooseAction("Delete rule");
    cy.get("[role=dialog] button[type=submit]").click();
    cy.contains("[role=alert]", "Detach it first");
  });

  it("counts a backlog before discarding it, and finds one of its messages by a number in its body", () => {
    callApi(team, "PUT /queues/backlog");
    sendMessages(team, "backlog", [{ label: "Wanted", body: '{"order":1001}' }, {}]);
    visit("/triggers/new?queue=backlog");
    field("Name").type("sweep", verbatim);
    field("A message that no rule matches").select("Is discarded");
    press("Next");
    press("Create trigger");
    cy.contains("[role=dialog]", "2 messages will be discarded");
    confirm("Create trigger");
    cy.contains("h1", "sweep");

    press("Search");
    cy.get("[role=dialog] [role=combobox]").type("1001", verbatim);
    cy.contains("[role=option]", "Wanted").should("contain", '{"order":1001}').click();
    cy.contains("h1", "Wanted");
  });

  it("runs a command rule's arguments on a sample, and says that no monitor serves it", () => {
    callApi(team, "PUT /queues/jobs");
    callApi(team, "PUT /queues/jobs.init");
    visit("/rules?new=1");
    field("Name").type("load");
    cy.contains("[role=radio]", "Command").click();
    field("Program").type("load");
    field("Initiation queue").click();
    pick("jobs.init");
    press("Add argument");
    labelled("argument 1").type(`--id=\${json.id}`, verbatim);
    labelled("Selected trial").should("contain", "--id=1042");
    press("Create rule");
    cy.contains("h1", "load");
    cy.contains("nav a", "Rules").click();
    row("load").should("contain", "Not attached");
    checkBothThemes();

    callApi(team, "PUT /triggers/jobs", { queue: "jobs", rules: ["load"] });
    cy.contains("nav a", "Processes").click();
    cy.contains("No monitor serves jobs.init");
    // A monitor is listed while it has its queue open, as it does with a lease.
    sendMessages(team, "jobs.init", [{}]);
    callApi(team, "POST /queues/jobs.init/receive", { leaseSeconds: 600 });
    callApi(team, "POST /queues/jobs.init/monitors", {
      id: crypto.randomUUID(),
      host: "build-box",
      concurrency: 4,
      running: 0,
    });
    row("build-box").should("contain", "0 of 4");

    press("New process");
    field("Name").type("drain");
    cy.contains("[role=radio]", "Program").click();
    field("Program").type("drain{enter}");
    cy.contains("h1", "drain");
    callApi(team, "PATCH /queues/jobs", { triggering: { process: "drain" } });
    cy.contains("section", "Queues that use it").contains("a", "jobs");
    field("User data").type("sales{enter}");
    cy.contains("Process saved");
    checkBothThemes();
    chooseAction("Delete process");
    confirm("Delete process anyway");
    cy.contains("No processes yet");
  });

  it("makes a test inbox, sends it a test with its token, and rotates its secret", () => {
    visit("/endpoints?new=1");
    field("Name").type("inbox");
    field("URL").type("ftp://shop{enter}");
    cy.contains("[role=alert]", "http or https");
    press("Use a test inbox");
    field("URL").should("contain.value", "https://");
    press("Create endpoint");
    cy.contains("[role=dialog] code", "whsec_").invoke("text").as("secret", { type: "static" });
    press("Done");

    openTab("Settings");
    press("Add header");
    labelled("Name of header 1").type("x-team");
    labelled("Value of header 1").type("sales");
    field("Authentication").select("Bearer token");
    field("Token").type("t0ken{enter}");
    field("Token").should("have.attr", "placeholder", "Leave blank to keep it");
    checkBothThemes();
    press("Send a test");
    cy.get("[role=dialog] button[type=submit]").click();
    cy.contains("[role=dialog]", "Delivered");
    labelled("Close").click();
    openTab("Test inbox");
    cy.contains("section", "Request #1").should("contain", "x-team: [secret]").and("contain", "signalbox.test");
    checkBothThemes();
    press("Clear inbox");
    confirm("Clear inbox");
    cy.contains("The inbox is empty");

    openTab("Secret");
    press("Reveal");
    cy.get<string>("@secret").then((secret) => {
      cy.contains("code", secret);
      press("Rotate");
      press("Rotate secret");
      cy.contains("[role=dialog] code", "whsec_").should("not.contain", secret);
      press("Done");
      cy.contains("code", secret).should("not.exist");
    });
    cy.contains("An earlier secret also signs");
    chooseAction("Delete endpoint");
    confirm("Delete endpoint");
    cy.contains("h1", "Endpoints");
    checkBothThemes();
    cy.contains("tbody a", "inbox").should("not.exist");
  });

  it("shows an open breaker, pauses, resets the breaker, and leads from an attempt to its timeline", () => {
    webhookQueue(team, "billing", [503], [3600]);
    sendMessages(team, "billing", Array(5).fill({}));
    visit("/endpoints/billing");
    cy.contains("The breaker is open");
    row("Failed · 503");
    checkBothThemes();
    press("Pause");
    cy.contains("It is paused until you resume it");
    press("Reset the breaker");
    cy.contains("The breaker is open").should("not.exist");
    press("Resume");
    cy.contains("Failing");
    row("Failed · 503").find("a").click();
    step("Attempt 1").should("contain", "503");
  });
});
