import { checkBothThemes } from "./support/accessibility.ts";
import { field, labelled, pick, press, step, verbatim, visit } from "./support/controls.ts";

function open(page: string, empty: string): void {
  cy.contains("nav a", page).click();
  cy.contains("h2", empty);
}

it("signs in, makes a queue, endpoint, rule and trigger, and follows a message through a retry", () => {
  const body = '{"total": 120}';
  cy.createTeam("first-webhook").then(({ email, password }) => {
    visit("/sign-in?next=/queues");
    field("Email").type(email, verbatim);
    field("Password").type(password, verbatim);
  });
  press("Sign in");

  cy.contains("h2", "No queues yet");
  press("New queue");
  field("Name").type("orders{enter}");
  cy.contains("h1", "orders");

  open("Endpoints", "No endpoints yet");
  press("New endpoint");
  field("Name").type("shop");
  cy.startReceiver(503, 200)
    .as("receiver")
    .then((url) => field("URL").type(url, verbatim));
  cy.contains("summary", "retries").click();
  field("Retry after").type("0.2s{enter}");
  cy.contains("[role=dialog]", "whsec_");
  press("Done");
  cy.contains("h1", "shop");

  open("Rules", "No rules yet");
  press("New rule");
  field("Name").type("large");
  press("Add condition");
  labelled("Field of condition 1").type("total");
  labelled("Operator of condition 1").select("is greater than");
  labelled("Value of condition 1").type("100");
  field("Endpoint").click();
  pick("shop");
  press("Create rule");
  cy.contains("h1", "large");

  open("Triggers", "No triggers yet");
  checkBothThemes();
  cy.contains("a", "New trigger").click();
  field("Name").type("on-order");
  field("Queue").click();
  pick("orders");
  cy.contains("orders can be watched");
  press("Next");
  labelled("Attach a rule").click();
  pick("large");
  press("Create trigger");

  cy.contains("a", "Send a message").click();
  field("Body").type(body, verbatim);
  cy.get("[role=dialog] button[type=submit]").click();
  step("Attempt 1").should("contain", "503");
  step("Attempt 2").should("contain", "200");
  cy.contains("[aria-label='Where it is now']", "was delivered to the endpoint");
  cy.get<string>("@receiver")
    .then((url) => cy.receivedRequests(url, 2))
    .then((requests) => expect(requests.map((request) => request.body)).to.deep.equal([body, body]));
});
