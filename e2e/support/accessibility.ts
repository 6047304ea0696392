/** The themes differ only in their colours, so these are the only rules whose results can differ. */
const COLOUR_RULES = ["color-contrast", "link-in-text-block"];

function check(theme: string, runOnly?: string[]): void {
  cy.get("html").invoke("attr", "data-theme", theme);
  // A toast fades, and its contrast depends on the moment.
  const context = { exclude: ["[data-sonner-toaster]"] };
  // By default axe also describes every element that passes, which is slow.
  cy.checkA11y(context, { runOnly, resultTypes: ["violations"] }, (violations) => {
    throw new Error(JSON.stringify(violations.map(({ id, nodes }) => [theme, id, nodes[0]?.html])));
  });
}

export function checkBothThemes(): void {
  cy.get("[aria-busy]").should("not.exist");
  // Next.js streams a page's title after its content.
  cy.title().should("not.be.empty");
  cy.window().then((page) => {
    if (!("axe" in page)) cy.injectAxe();
  });
  check("light");
  check("dark", COLOUR_RULES);
}
