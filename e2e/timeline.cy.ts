import { checkBothThemes } from "./support/accessibility.ts";
import { callApi, sendMessages, webhookQueue } from "./support/api.ts";
import { chooseAction, confirm, field, inDialog, labelled, press, step, untilLive, visit } from "./support/controls.ts";
import { ownTeam } from "./support/team.ts";

const html = "<img src=x onerror=alert(1)>";
const panel = () => labelled("Selected step");

describe("timeline", () => {
  const team = ownTeam("timeline");
  beforeEach(() => cy.signIn(team));

  function open(queue: string, message: object = {}): void {
    sendMessages(team, queue, [message]).then((id) => visit(`/messages/${id}`));
  }

  it("explains verdicts and attempts, follows a retry live, and erases", () => {
    webhookQueue(team, "orders", [503, 200], [3600]);
    callApi(team, "PUT /queues/audit");
    callApi(team, "PUT /rules/large", {
      conditions: ["json.total > 1000"],
      action: { type: "forward", queues: ["audit"] },
    });
    callApi(team, "PATCH /triggers/orders", { rules: ["large", "orders"] });
    open("orders", { label: html, body: JSON.stringify({ total: 12, note: html }) });

    cy.get("h1").should("have.text", html);
    step("Waiting to retry").find("[data-bar=future]");
    cy.get("[data-gap]");
    panel().should("contain", "Response: 503").and("contain", html);
    cy.get("main img").should("not.exist");
    checkBothThemes();

    step("No match").click();
    panel().should("contain", "json.total was 12");
    cy.focused().type("{downArrow}");
    cy.focused().should("contain", "Matched");
    cy.reload();
    untilLive();
    panel().find("h2").should("contain", "Matched");

    press("Retry now");
    step("Attempt 2").should("contain", "200");
    cy.contains("[aria-label='Where it is now']", "was delivered to the endpoint");
    chooseAction("Erase this message");
    confirm("Erase 1 message");
    cy.contains("Its body and properties were erased");
    cy.get("main").should("not.contain", html);
  });

  it("states the root cause beside the button that mends it, and fetches the body once", () => {
    webhookQueue(team, "invoices", [200], []);
    callApi(team, "PATCH /triggers/invoices", { enabled: false });
    let bodies = 0;
    cy.intercept("/trpc/*tracing.timeline*", ({ url }) => {
      if (!decodeURIComponent(url).includes('"body":false')) bodies++;
    });
    open("invoices", { body: "invoice 1001" });

    labelled("Where it is now").should("contain", 'the trigger "invoices" was disabled by');
    cy.contains("invoice 1001");
    press("Enable the trigger");
    confirm("Enable");
    labelled("Where it is now").should("contain", 'was delivered to the endpoint "invoices"');
    cy.then(() => expect(bodies).to.equal(1));
  });

  it("skips and redrives a message on a phone", () => {
    cy.viewport(390, 800);
    webhookQueue(team, "payments", [500, 200], [3600]);
    open("payments");
    step("Attempt 1").click();
    panel().should("be.visible");
    cy.get("html").should((page) => expect(page.prop("scrollWidth")).to.be.at.most(390));
    labelled("Close the step").click();

    press("Skip this message");
    confirm("Skip 1 message");
    cy.contains("[aria-label='Where it is now']", "SYSTEM.DEAD.LETTER").contains("button", "Redrive").click();
    cy.contains("[aria-label='Where it is now']", "was delivered to the endpoint");
  });

  it("draws a traced route over three managers, with its reports and a conflict", () => {
    for (const manager of ["HUB", "FAR"])
      callApi(team, `PUT /managers/${manager}`, { reportQueue: manager === "HUB" ? "seen" : null });
    callApi(team, "PATCH /managers/main", { reportQueue: "reports", defaultTransmissionQueue: "HUB" });
    for (const [from, to] of [
      ["main", "HUB"],
      ["HUB", "FAR"],
    ]) {
      callApi(team, `PUT /queues/${to}`, { manager: from, type: "transmission", triggering: {} });
      callApi(team, `PUT /channels/TO.${to}`, { manager: to, type: "receiver" });
      callApi(team, `PUT /channels/TO.${to}`, { manager: from, type: "sender", transmissionQueue: to });
    }
    callApi(team, "PUT /queues/inbox", { manager: "FAR" });
    open("inbox@FAR", { label: "Manifest", trace: true });

    labelled("Route")
      .invoke("text")
      .should("match", /main.*TO\.HUB.*HUB.*conflict.*TO\.FAR.*FARDelivered/);
    cy.get("section[aria-label^=Manager]").should("have.length", 3);
    labelled("Manager HUB").should("contain", "Report conflict");
    checkBothThemes();

    visit("/queues/reports");
    cy.contains("a", "sent from main to HUB").click();
    cy.contains("a", "Open its timeline").click();
    cy.get("h1").should("have.text", "Manifest");
  });

  it("marks a hop to another tenant whose arrival is never reported", () => {
    const channel = "/channels/TO.PARTNER";
    const manager = "PARTNER";
    callApi(team, "PUT /queues/PARTNER", { type: "transmission", triggering: {} });
    callApi(team, `PUT ${channel}`, { type: "sender", transmissionQueue: "PARTNER" });
    cy.createTeam("partner").then((partner) => {
      callApi(partner, "PUT /managers/PARTNER");
      callApi(partner, "PUT /queues/inbox", { manager });
      callApi(partner, `PUT ${channel}`, { manager, type: "receiver" });
      callApi<{ credential: string }>(partner, `POST ${channel}/credentials`, { manager, queues: ["inbox"] }).then(
        ({ credential }) => callApi(team, `POST ${channel}/pair`, { url: Cypress.config("baseUrl"), credential }),
      );
    });
    open("inbox@PARTNER", { trace: true });

    labelled("Route").should("contain", "No arrival reported");
    cy.get("[aria-label='Manager PARTNER'] [data-bar=future]");
    panel().should("contain", "inbox@PARTNER");
  });

  it("asks for acknowledgements in the send form, and shows those that were made", () => {
    callApi(team, "PUT /queues/asking");
    callApi(team, "PUT /queues/acks");
    visit("/queues/asking");
    press("Send a message");
    inDialog(() => {
      cy.contains("summary", "More properties").click();
      field("Arrival").click();
      press("Send");
      cy.contains("[role=alert]", "name the queue that the acknowledgements go to");
      field("Reply to").type("acks");
      press("Send");
    });
    step("Acknowledged arrival");
  });

  it("folds a long history, and reaches its end by keyboard", () => {
    webhookQueue(team, "stubborn", [422], Array(39).fill(0));
    open("stubborn");
    step("Dead-lettered");
    cy.contains("button", /Show \d+ more steps/).click();
    step("Attempt 20");
    cy.focused().type("{end}");
    panel().find("h2").should("contain", "Dead letter");
  });

  it("says when there is no such message", () => {
    visit(`/messages/msg_${"0".repeat(32)}`);
    cy.contains("[role=alert]", "There is no message");
  });
});
