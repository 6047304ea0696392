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
