import { checkBothThemes } from "./support/accessibility.ts";
import { callApi } from "./support/api.ts";
import { confirm, field, labelled, openTab, press, row, verbatim, visit } from "./support/controls.ts";
import type { ReceivedRequest } from "./support/receiver.ts";
import { ownTeam } from "./support/team.ts";
import { UNPROXIED_HOST } from "./support/unproxied-host.ts";

const team = ownTeam("portal", beforeEach);
const labels = [
  { name: "invoice.paid", description: "An invoice was paid in full.", example: '{"total":120}' },
  { name: "invoice.sent", description: "An invoice was sent." },
];

/** The three requests that a tenant begins with. */
function makeLink(options = {}): Cypress.Chainable<string> {
  callApi(team, "PUT /topics/events", { labels });
  callApi(team, "PUT /customers/shop");
  return callApi<{ url: string }>(team, "POST /customers/shop/portal", options).its("url");
}

function publish(label: string, total: number): void {
  callApi(team, `POST /topics/events/messages?customer=shop&label=${label}`, { total });
}

/** As the portal tells the customer to work it out. */
async function signatureOf({ headers, body }: ReceivedRequest, secret: string): Promise<string> {
  const bytes = Uint8Array.from(atob(secret.replace("whsec_", "")), (byte) => byte.charCodeAt(0));
  const key = await crypto.subtle.importKey("raw", bytes, { name: "HMAC", hash: "SHA-256" }, false, ["sign"]);
  const signed = new TextEncoder().encode(`${headers["webhook-id"]}.${headers["webhook-timestamp"]}.${body}`);
  return `v1,${btoa(String.fromCharCode(...new Uint8Array(await crypto.subtle.sign("HMAC", key, signed))))}`;
}

it("a customer adds an endpoint, gets a signed event, sees a failure, mends the URL and recovers", () => {
  makeLink({ theme: "dark" }).then(visit);
  cy.contains("h2", "No endpoints yet");
  cy.get("body").should("have.css", "background-color", "rgb(12, 14, 18)");
  press("Add endpoint");
  cy.startReceiver(200, 404)
    .as("first")
    .then((url) => field("Endpoint URL").type(url, verbatim));
  press("Selected events");
  field("invoice.paid").click();
  confirm("Add endpoint");

  publish("invoice.sent", 1);
  publish("invoice.paid", 2);
  press("Reveal");
  cy.contains("pre", /^whsec_/).then((secret) => {
    cy.get<string>("@first")
      .then((url) => cy.receivedRequests(url, 1))
      .its(0)
      .then(async (request) => {
        expect(request.body).to.equal('{"total":2}');
        expect(request.headers["webhook-signature"]).to.equal(await signatureOf(request, secret.text()));
      });
  });

  // Or the next event would be retried for three days before it counted as failed.
  cy.request({ url: "/v1/subscriptions?customer=shop", auth: { bearer: team.token } })
    .its("body.subscriptions.0.name")
    .then((name) => callApi(team, `PATCH /subscriptions/${name}`, { webhook: { retry: { delaysSeconds: [] } } }));
  publish("invoice.paid", 3);
  openTab("Deliveries");
  cy.contains("1 event could not be delivered");
  checkBothThemes();
  row("Failed").find("button").click();
  cy.contains("[role=dialog]", "Your server answered 404, so nothing is at this path.");
  labelled("Close").click();

  press("Edit endpoint");
  cy.startReceiver(200)
    .as("mended")
    .then((url) => field("Endpoint URL").clear().type(url, verbatim));
  confirm("Save");
  cy.contains("The URL has been changed since the last failure");
  press("Recover failed events");
  confirm("Recover failed events");
  cy.get<string>("@mended")
    .then((url) => cy.receivedRequests(url, 1))
    .its("0.body")
    .should("equal", '{"total":3}');
  cy.get("tbody tr:contains(Delivered)").should("have.length", 2);
  cy.contains("could not be delivered").should("not.exist");
});

interface FrameTree {
  frame: { unreachableUrl?: string };
  childFrames?: FrameTree[];
}

function refusedIn({ frame, childFrames = [] }: FrameTree): string[] {
  return [frame.unreachableUrl ?? [], ...childFrames.map(refusedIn)].flat();
}

/** Puts the page in a frame, and yields whether the browser has refused to show it. */
function isRefusedInFrame(url: URL): Cypress.Chainable<boolean> {
  return cy.document().then({ timeout: 30_000 }, async (page) => {
    const frame = Object.assign(page.createElement("iframe"), { src: url.href });
    await new Promise((onload) => page.body.replaceChildren(Object.assign(frame, { onload })));
    const { frameTree } = await Cypress.automation("remote:debugger:protocol", { command: "Page.getFrameTree" });
    return refusedIn(frameTree).some((address) => address.includes(url.pathname));
  });
}

it("the portal works in a frame on an origin that is listed, and on no other", { browser: "!electron" }, () => {
  const site = Cypress.config("baseUrl") ?? "";
  cy.intercept("/site", { headers: { "content-type": "text/html" }, body: "<body></body>" });
  cy.visit("/site").then((page) => page.addEventListener("message", cy.stub().as("heard")));
  makeLink().then((link) => {
    const portal = Object.assign(new URL(link), { hostname: UNPROXIED_HOST });
    callApi(team, "PATCH /portal-settings", { frameOrigins: [site.replace("127.0.0.1", "localhost")] });
    isRefusedInFrame(portal).should("equal", true);

    callApi(team, "PATCH /portal-settings", { frameOrigins: [site] });
    isRefusedInFrame(portal).should("equal", false);
    // The portal says this once its token has been accepted.
    cy.get("@heard").should("have.been.calledWithMatch", { origin: portal.origin, data: { state: "ready" } });
    isRefusedInFrame(new URL("/sign-in", portal)).should("equal", true);
  });
});
