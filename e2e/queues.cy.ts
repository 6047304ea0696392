import { checkBothThemes } from "./support/accessibility.ts";
import { callApi, sendMessages, webhookQueue } from "./support/api.ts";
import {
  chooseAction,
  confirm,
  field,
  figure,
  labelled,
  openTab,
  pick,
  press,
  step,
  visit,
} from "./support/controls.ts";
import { ownTeam } from "./support/team.ts";

const rows = () => cy.get("table[aria-label=Messages] tbody tr");

describe("queues and dead letters", () => {
  const team = ownTeam("queues");
  beforeEach(() => cy.signIn(team));

  it("creates a queue, keeps what was typed after a refusal, and sends a message to it", () => {
    visit("/queues");
    cy.contains("No queues yet");
    checkBothThemes();
    press("New queue");
    field("Name").type("SYSTEM.JOURNAL{enter}");
    cy.contains("[role=alert]", "already has a queue");
    field("Name").should("have.value", "SYSTEM.JOURNAL").clear();
    field("Name").type("eu/orders{enter}");

    press("Send the first");
    field("Body").type("[1]");
    field("Label").type("<b>First</b>{enter}");
    cy.contains("h1", "<b>First</b>");
    cy.contains("[aria-label='Where it is now']", "ready for a reader").contains("a", "eu/orders").click();
    rows().should("have.length", 1).and("contain", "<b>First</b>");
    checkBothThemes();
  });

  it("creates an alias, and sends a file through it", () => {
    callApi(team, "PUT /queues/scans");
    visit("/queues?new=1");
    field("Name").type("uploads");
    field("Type").select("Alias");
    field("Stands for").click();
    pick("scans");
    press("Create queue");
    cy.contains("Alias → scans");
    press("Send a message");
    field("Or a file").selectFile({ contents: Cypress.Buffer.from([0xff, 0x00, 0xab]), fileName: "scan.bin" });
    cy.contains("button", "Remove the file");
    confirm("Send");
    cy.contains("[aria-label='Where it is now']", "scans");
    cy.contains("section", "Body").should("contain", "ff 00 ab");
  });

  it("searches, purges what it found, changes settings, probes and deletes", () => {
    callApi(team, "PUT /queues/stock");
    sendMessages(
      team,
      "stock",
      [1, 2, 3].map((count) => ({ label: `item ${count}`, body: `{"count":${count}}` })),
    );
    visit("/queues/stock");
    rows().should("have.length", 3);
    labelled("Search messages").type("item 2");
    rows().should("have.length", 1);
    press("Clear");
    press("More filters");
    field("Condition").type("json.count >", { delay: 0 });
    cy.contains("[role=alert]", "The expression ends too soon");
    field("Condition").type(" 1");
    rows().should("have.length", 2);
    press("Purge matching");
    confirm("Purge 2 messages");
    rows().should("contain", "Purged");

    openTab("Charts");
    cy.contains("h2", "Messages a second");
    checkBothThemes();
    openTab("Settings");
    field("Allow receives").click();
    press("Save settings");
    cy.contains("Receives inhibited");
    checkBothThemes();

    press("Probe route");
    step("Probe arrived");
    cy.go("back");
    cy.contains("h1", "stock");
    chooseAction("Purge");
    confirm("Purge 1 message");
    callApi(team, "PUT /queues/shelf", { type: "alias", target: "stock" });
    chooseAction("Delete queue");
    cy.contains("[role=dialog]", "The queue shelf stands for it.");
    confirm("Delete queue anyway");
    cy.get("table[aria-label=Queues]")
      .contains("a", /^stock$/)
      .should("not.exist");
  });

  it("says why triggering did not fire, and shows the event when it does", () => {
    cy.startReceiver(200).then((url) => callApi(team, "PUT /endpoints/worker", { url }));
    callApi(team, "PUT /processes/drain", { endpoint: "worker" });
    callApi(team, "PUT /queues/batch");
    sendMessages(team, "batch", [{}]);
    visit("/queues/batch?tab=triggering");
    field("Fires").select("At a depth");
    field("Depth").type("{selectAll}2");
    field("Process").click();
    pick("drain");
    press("Set up triggering");
    cy.contains("li", "Enough messages wait").should("contain", "1 waiting; it fires at 2");
    checkBothThemes();

    sendMessages(team, "batch", [{}]);
    cy.contains("a", "timeline").click();
    step("Triggered on depth");
  });

  it("redrives dead letters by cause, cancels, redrives ticked ones, and replays", () => {
    visit("/dead-letters");
    cy.contains("No dead letters");
    webhookQueue(team, "billing", [...Array(30).fill(422), 200], []);
    sendMessages(team, "billing", Array(30).fill({}));
    cy.contains("section", "Retries ran out").should("contain", "30 messages").and("contain", "From billing");
    press("Redrive");
    field("Pace").type("1");
    confirm("Redrive 30 messages");
    cy.contains("li", "Running").should("contain", "of 30");
    press("Cancel job");
    cy.contains("li", "Cancelled");
    checkBothThemes();

    cy.contains("a", /\d+ messages/).click();
    labelled("Select all").click();
    cy.contains("button", /Redrive \d+ messages/).click();
    cy.contains("No message matches");

    visit("/queues/billing?tab=triggers");
    cy.contains("a", "New trigger")
      .should("have.attr", "href")
      .and("match", /\/triggers\/new\?queue=billing$/);
    figure("Consumed").should("have.text", "30");
    chooseAction("Replay");
    confirm("Replay 30 messages");
    openTab("Jobs");
    cy.contains("li", "Replay of billing").should("contain", "30 of 30");
  });

  it("shows a queue's SQS URL, and saves its SQS settings beside a client's change", () => {
    callApi(team, "PUT /queues/tasks.fifo");
    visit("/queues/tasks.fifo?tab=sqs");
    cy.contains(/\/\d{12}\/tasks\.fifo/);
    field("Visibility timeout").clear().type("90");
    callApi(team, "PATCH /queues/tasks.fifo", { sqs: { tags: { team: "billing" } } });
    press("Save SQS settings");
    cy.contains("SQS settings saved");
    labelled("Value of tag 1").should("have.value", "billing");
    checkBothThemes();
    openTab("Changes");
    cy.contains("SQS: visibility timeout").parent().should("contain", "90");
  });

  it("finds a correlation id in every queue, and erases it", () => {
    for (const queue of ["north", "south"]) {
      callApi(team, `PUT /queues/${queue}`);
      sendMessages(team, queue, [{ correlationId: "cart-7" }]);
    }
    visit("/messages?by=correlationId&q=cart-7");
    rows().should("have.length", 2);
    checkBothThemes();
    press("Erase this correlation id");
    confirm("Erase 2 messages");
    cy.contains("No message matches");
  });
});
