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

/** Enters text exactly as it is, braces included. */
export const verbatim = { delay: 0, parseSpecialCharSequences: false };

/** A real key press. On a button in a form, the Enter that Cypress simulates submits the form instead. */
export function pressEnter(): void {
  for (const type of ["keyDown", "keyUp"]) {
    const params = { type, key: "Enter", text: "\r", windowsVirtualKeyCode: 13 };
    cy.then(() => Cypress.automation("remote:debugger:protocol", { command: "Input.dispatchKeyEvent", params }));
  }
}
