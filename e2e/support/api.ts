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

/** Yields the status of a GET with this token, whatever it is. */
export function statusOf(bearer: string, path: string): Cypress.Chainable<number> {
  return cy.request({ url: `/v1${path}`, auth: { bearer }, failOnStatusCode: false }).its("status");
}
