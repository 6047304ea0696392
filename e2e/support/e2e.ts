import "cypress-axe";
import "./sign-in.ts";
import type { ReceivedRequest } from "./receiver.ts";
import type { SignalboxCall, SignalboxResult } from "./run-signalbox.ts";

declare global {
  namespace Cypress {
    interface Chainable {
      /** Yields the URL of a new receiver that answers these statuses in turn, and then repeats the last. */
      startReceiver(...statuses: number[]): Chainable<string>;
      /** Waits until a receiver has had `count` requests, and yields all that it has had. */
      receivedRequests(url: string, count: number): Chainable<ReceivedRequest[]>;
      /** Runs the signalbox command, and yields its exit code and output. */
      signalbox(args: string[], options?: Omit<SignalboxCall, "args">): Chainable<SignalboxResult>;
    }
  }
}

Cypress.Commands.add("startReceiver", (...statuses) => cy.task("startReceiver", statuses));
Cypress.Commands.add("receivedRequests", (url, count) => cy.task("receivedRequests", { url, count }));
Cypress.Commands.add("signalbox", (args, options) => cy.task("signalbox", { args, ...options }));
