import "cypress-axe";
Cypress.Commands.add("startReceiver", (...statuses) => cy.task("startReceiver", statuses));
Cypress.Commands.add("receivedRequests", (url, count) => cy.task("receivedRequests", { url, count }));
Cypress.Commands.add("signalbox", (args, options) => cy.task("signalbox", { args, ...options }));
