/** Until React has taken over the page that the server sent, a click or a key is lost. Next.js then adds this element. */
export function untilLive(): void {
  cy.get("next-route-announcer");
  // The dashboard's pages appear only once it is known who is signed in.
  cy.get("main");
}

export function visit(url: string): void {
  cy.visit(url);
  untilLive();
}

export function field(label: string): Cypress.Chainable<JQuery> {
  return cy.contains("label", label).then((found) => cy.get(`[id="${found.attr("for")}"]`));
}

/** Chooses a name in an open combobox. */
export function pick(name: string): void {
  cy.contains("[role=option]", name).click();
  cy.get("[role=option]").should("not.exist");
}

export function labelled(label: string): Cypress.Chainable<JQuery> {
  return cy.get(`[aria-label="${label}"]`);
}

export function press(button: string): void {
  cy.contains("button", button).click();
}

export function openTab(name: string): void {
  cy.contains("[role=tab]", name).click();
}

/** Chooses from the page's "…" menu, or from the menu with this label. */
export function chooseAction(item: string, menu = "More actions"): void {
  cy.get(`main [aria-label="${menu}"]`).click();
  cy.contains("[role=menuitem]", item).click();
}

export function inDialog(steps: () => void): void {
  cy.get("[role=dialog]").within(steps);
}

export function confirm(button: string): void {
  cy.contains("[role=dialog] button[type=submit]", button).click();
  cy.get("[role=dialog]").should("not.exist");
}

export function row(text: string): Cypress.Chainable<JQuery> {
  return cy.contains("tbody tr", text);
}

export function figure(label: string): Cypress.Chainable<JQuery> {
  return cy.contains("dt", label).next();
}

export function step(text: string): Cypress.Chainable<JQuery> {
  return cy.contains("[data-step]", text);
}

/** Enters text exactly as it is, braces included. */
export const verbatim = { delay: 0, parseSpecialCharSequences: false };

/** A real key press. On a button in a form, the Enter that Cypress simulates submits the form instead. */
export function pressEnter(): void {
  for (const type of ["keyDown", "keyUp"]) {
    const params = { type, key: "Enter", text: "\r", windowsVirtualKeyCode: 13 };
    cy.then(() => Cypress.automation("remote:debugger:protocol", { command: "Input.dispatchKeyEvent", params }));
  }
}
