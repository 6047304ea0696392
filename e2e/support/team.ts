import type { Team } from "./sign-in.ts";

/** A tenant of the spec's own, filled in once by `before`, or afresh for every test by `beforeEach`. */
export function ownTeam(name: string, hook: Mocha.HookFunction = before): Team {
  const team = { tenant: "", token: "", email: "", password: "" };
  hook(() => {
    cy.createTeam(name).then((made) => Object.assign(team, made));
  });
  return team;
}
