import type { Team } from "./sign-in.ts";

/** Calls the REST API with the team's token, and yields the answer's body. */
export function callApi<Answer>(team: Team, route: string, body: object = {}): Cypress.Chainable<Answer> {
  const [method, path] = route.split(" ");
  return cy.request({ method, url: `/v1${path}`, auth: { bearer: team.token }, body }).its("body");
}

/** Yields the id of the first. */
export function sendMessages(team: Team, queue: string, messages: object[]): Cypress.Chainable<string> {
  return callApi<{ ids: string[] }>(team, `POST /queues/${queue}/messages/batch`, {
    messages: messages.map((message) => ({ body: "{}", contentType: "application/json", ...message })),
  }).its("ids.0");
}

/** A queue whose trigger posts to a receiver with these answers. Its endpoint, rule and trigger have its name. */
export function webhookQueue(team: Team, name: string, statuses: number[], delaysSeconds: number[]): void {
  cy.startReceiver(...statuses).then((url) =>
    callApi(team, `PUT /endpoints/${name}`, { url, retry: { delaysSeconds } }),
  );
  callApi(team, `PUT /queues/${name}`);
  callApi(team, `PUT /rules/${name}`, { action: { type: "webhook", endpoint: name } });
  callApi(team, `PUT /triggers/${name}`, { queue: name, rules: [name] });
}

export function field(label: string): Cypress.Chainable<JQuery> {
  return cy.contains("label", label).then((found) => cy.get(`[id="${found.attr("for")}"]`));
}

export function chooseAction(item: string): void {
  cy.get("main [aria-label='More actions']").click();
  cy.contains("[role=menuitem]", item).click();
}

export function confirm(button: string): void {
  cy.contains("[role=dialog] button[type=submit]", button).click();
  cy.get("[role=dialog]").should("not.exist");
}

export function checkBothThemes(): void {
  cy.get("[aria-busy]").should("not.exist");
  cy.injectAxe();
  for (const theme of ["light", "dark"]) {
    cy.get("html").invoke("attr", "data-theme", theme);
    // A toast fades, and its contrast depends on the moment.
    cy.checkA11y({ exclude: ["[data-sonner-toaster]"] }, undefined, (violations) => {
      throw new Error(JSON.stringify(violations.map(({ id, nodes }) => [theme, id, nodes[0]?.html])));
    });
  }
}
