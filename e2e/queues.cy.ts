import {
  callApi,
  checkBothThemes,
  chooseAction,
  confirm,
  field,
  sendMessages,
  webhookQueue,
} from "./support/queue-pages.ts";
import type { Team } from "./support/sign-in.ts";

const rows = () => cy.get("table[aria-label=Messages] tbody tr");
const tab = (name: string) => cy.contains("[role=tab]", name).click();

describe("queues and dead letters", () => {
  let team: Team;

  before(() =>
    cy.createTeam("queues").then((made) => {
      team = made;
    }),
  );
  beforeEach(() => cy.signIn(team));

  it("creates a queue, keeps what was typed after a refusal, and sends a message to it", () => {
    cy.visit("/queues");
    cy.contains("No queues yet");
    checkBothThemes();
    cy.contains("button", "New queue").click();
    field("Name").type("SYSTEM.JOURNAL{enter}");
    cy.contains("[role=alert]", "already has a queue");
    field("Name").should("have.value", "SYSTEM.JOURNAL").clear();
    field("Name").type("eu/orders{enter}");

    cy.contains("button", "Send the first").click();
    field("Body").type("[1]");
    field("Label").type("<b>First</b>{enter}");
    cy.contains("h1", "<b>First</b>");
    cy.contains("[aria-label='Where it is now']", "ready for a reader").contains("a", "eu/orders").click();
    rows().should("have.length", 1).and("contain", "<b>First</b>");
    checkBothThemes();
  });

  it("creates an alias, and sends a file through it", () => {
    callApi(team, "PUT /queues/scans");
    cy.visit("/queues?new=1");
    field("Name").type("uploads");
    field("Type").select("Alias");
    field("Stands for").click();
    cy.contains("[role=option]", "scans").click();
    cy.contains("button", "Create queue").click();
    cy.contains("Alias → scans");
    cy.contains("button", "Send a message").click();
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
    cy.visit("/queues/stock");
    rows().should("have.length", 3);
    cy.get("[aria-label='Exact value']").type("item 2");
    rows().should("have.length", 1);
    cy.contains("button", "Clear").click();
    cy.contains("button", "More filters").click();
    field("Condition").type("json.count >", { delay: 0 });
    cy.contains("[role=alert]", "The expression ends too soon");
    field("Condition").type(" 1");
    rows().should("have.length", 2);
    cy.contains("button", "Purge matching").click();
    confirm("Purge 2 messages");
    rows().should("contain", "Purged");

    tab("Charts");
    cy.contains("h2", "Messages a second");
    checkBothThemes();
    tab("Settings");
    field("Allow receives").click();
    cy.contains("button", "Save settings").click();
    cy.contains("Receives inhibited");
    checkBothThemes();

    cy.contains("button", "Probe route").click();
    cy.contains("[data-step]", "Probe arrived");
    cy.go("back");
    cy.contains("h1", "stock");
    chooseAction("Purge");
    confirm("Purge 1 message");
    chooseAction("Delete queue");
    confirm("Delete queue");
    cy.get("table[aria-label=Queues]").should("not.contain", "stock");
  });

  it("says why triggering did not fire, and shows the event when it does", () => {
    cy.startReceiver(200).then((url) => callApi(team, "PUT /endpoints/worker", { url }));
    callApi(team, "PUT /processes/drain", { endpoint: "worker" });
    callApi(team, "PUT /queues/batch");
    sendMessages(team, "batch", [{}]);
    cy.visit("/queues/batch?tab=triggering");
    field("Fires").select("At a depth");
    field("Depth").type("{selectAll}2");
    field("Process").click();
    cy.contains("[role=option]", "drain").click();
    cy.contains("button", "Set up triggering").click();
    cy.contains("li", "Enough messages wait").should("contain", "1 waiting; it fires at 2");
    checkBothThemes();

    sendMessages(team, "batch", [{}]);
    cy.contains("a", "timeline").click();
    cy.contains("[data-step]", "Triggered on depth");
  });

  it("redrives dead letters by cause, cancels, redrives ticked ones, and replays", () => {
    cy.visit("/dead-letters");
    cy.contains("No dead letters");
    webhookQueue(team, "billing", [...Array(30).fill(422), 200], []);
    sendMessages(team, "billing", Array(30).fill({}));
    cy.contains("section", "Retries ran out").should("contain", "30 messages").and("contain", "From billing");
    cy.contains("button", "Redrive").click();
    field("Pace").type("1");
    confirm("Redrive 30 messages");
    cy.contains("li", "Running").should("contain", "of 30");
    checkBothThemes();
    cy.contains("button", "Cancel job").click();
    cy.contains("li", "Cancelled");

    cy.contains("a", /\d+ messages/).click();
    cy.get("[aria-label='Select all']").click();
    cy.contains("button", /Redrive \d+ messages/).click();
    cy.contains("No message matches");

    cy.visit("/queues/billing?tab=triggers");
    cy.contains("a", "New trigger").should("have.attr", "href", "/triggers/new?queue=billing");
    cy.contains("dt", "Consumed").next().should("have.text", "30");
    chooseAction("Replay");
    confirm("Replay 30 messages");
    tab("Jobs");
    cy.contains("li", "Replay of billing").should("contain", "30 of 30");
  });

  it("finds a correlation id in every queue, and erases it", () => {
    for (const queue of ["north", "south"]) {
      callApi(team, `PUT /queues/${queue}`);
      sendMessages(team, queue, [{ correlationId: "cart-7" }]);
    }
    cy.visit("/messages?by=correlationId&q=cart-7");
    rows().should("have.length", 2);
    checkBothThemes();
    cy.contains("button", "Erase this correlation id").click();
    confirm("Erase 2 messages");
    cy.contains("No message matches");
  });
});
