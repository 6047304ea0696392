import { totpCode } from "../test/totp.ts";
import type { Team } from "./support/sign-in.ts";

let team: Team;

const field = (label: string) => cy.contains("label", label).then((found) => cy.get(`[id="${found.attr("for")}"]`));
const press = (text: string) => cy.contains("button:visible", text).click();
const inDialog = (steps: () => void) => cy.get("[role=dialog], [role=alertdialog]").within(steps);
const tab = (name: string) => cy.contains("[role=tab]", name).click();

function fillInSignIn(email: string, password: string): void {
  // It is asked for once the page is live, and what is typed before that would be lost.
  cy.wait("@options");
  field("Email").type(email);
  field("Password").type(`${password}{enter}`);
}

function chooseFromAccountMenu(email: string, item: string): void {
  cy.contains("header button", email).click();
  cy.contains("[role=menuitem]", item).click();
}

function checkAccessibility(): void {
  cy.injectAxe();
  cy.checkA11y();
}

beforeEach(() => {
  cy.intercept("/trpc/accounts.entry.options*").as("options");
  cy.createTeam("accounts").then((made) => {
    team = made;
  });
});

it("signs in, comes back to the page that was asked for, makes a token and revokes it", () => {
  cy.request("/sign-in")
    .its("headers.content-security-policy")
    .should("match", /script-src 'nonce-/);
  cy.visit("/settings");
  fillInSignIn(team.email, "a wrong password");
  cy.contains("Invalid email or password");
  checkAccessibility();
  field("Password").clear().type(`${team.password}{enter}`);

  press("New token");
  field("Name").type("shop");
  cy.get("input[placeholder='orders.*']").clear().type("orders.*");
  field("manage").click();
  press("Create token");
  cy.contains("[role=dialog] code", "sbx_").invoke("text").as("token", { type: "static" });
  press("Done");
  cy.contains("tr", "send, peek, receive on orders.*");
  const whoami = () =>
    cy
      .get<string>("@token")
      .then((bearer) => cy.request({ url: "/v1/whoami", auth: { bearer }, failOnStatusCode: false }));
  whoami().its("body.actor.name").should("equal", "shop");

  cy.get("[aria-label='Revoke shop']").click();
  press("Revoke token");
  cy.contains("Token revoked");
  whoami().its("status").should("equal", 401);
  tab("Audit log");
  cy.contains("token.revoked").click();
  cy.contains("[role=dialog]", team.email);
});

it("invites a viewer by link, who then sees only what a viewer may", () => {
  const email = `viewer@${team.tenant}.example`;
  cy.signIn(team);
  cy.visit("/settings?tab=members");
  press("Invite somebody");
  inDialog(() => {
    field("Email").type(email);
    field("Role").select("viewer");
    press("Invite");
  });
  cy.contains("code", "/invitation?token=").then((link) => cy.visit(link.text()));
  field("Password").type("the viewer's password{enter}");
  cy.location("search").should("equal", `?tenant=${team.tenant}`);

  cy.visit("/settings");
  cy.contains(`Your role in ${team.tenant} is viewer.`);
  cy.get("[role=tab]").should("have.length", 1).and("have.text", "Usage");
});

it("resets a password by the operator's link, turns on two-factor, and signs in with a backup code", () => {
  cy.signalbox(["admin", "reset-password", team.email, "--json"]).then(({ stdout }) =>
    cy.visit(`/reset-password${new URL(JSON.parse(stdout).link).search}`),
  );
  field("New password").type("a new password{enter}");
  cy.contains("Your password is changed.");
  cy.signIn({ email: team.email, password: "a new password" });

  cy.visit("/settings/account");
  press("Set up two-factor");
  inDialog(() => {
    field("Password").type("a new password{enter}");
    cy.contains("code", /^\w{5}-\w{5}/)
      .invoke("text")
      .as("backupCodes", { type: "static" });
    cy.contains("code", /^[A-Z2-7]{32,}$/)
      .then((key) => totpCode(key.text()))
      .then((code) => field("Code").type(`${code}{enter}`));
  });
  cy.contains("button", "Turn off two-factor");

  chooseFromAccountMenu(team.email, "Sign out");
  fillInSignIn(team.email, "a new password");
  cy.get<string>("@backupCodes").then((codes) => field("Code").type(`${codes.slice(0, 11)}{enter}`));
  cy.location("pathname").should("equal", "/");
  cy.request("/v1/whoami").its("body.role").should("equal", "owner");
});

it("lets an operator make a tenant, switch to it, limit it, suspend it and delete it", () => {
  const second = `${team.tenant}-second`;
  const act = (item: string) => {
    cy.get(`[aria-label='Actions for ${second}']`).click();
    cy.contains("[role=menuitem]", item).click();
  };
  cy.signalbox(["admin", "set-operator", team.email]);
  cy.signIn(team);
  cy.visit(`/operator?search=${team.tenant}`);
  press("New tenant");
  inDialog(() => field("Name").type(`${second}{enter}`));
  act("Edit quotas");
  inDialog(() => field("Objects").clear().type("50{enter}"));
  cy.contains("tr", second).should("contain", "5 of 50");

  chooseFromAccountMenu(team.email, second);
  cy.location("search").should("equal", `?tenant=${second}`);
  cy.visit(`/settings?tenant=${second}`);
  cy.contains("header button", second);
  // What another tab does when it is switched back.
  cy.window().then((win) => win.localStorage.setItem("signalbox-tenant", team.tenant));
  cy.visit("/settings?tab=usage");
  cy.contains("5 of 50");
  checkAccessibility();

  cy.visit(`/operator?search=${second}&tenant=${team.tenant}`);
  act("Suspend");
  press("Suspend tenant");
  cy.contains("tr", second).should("contain", "Suspended");
  act("Delete");
  inDialog(() => field("The tenant's name").type(`${second}{enter}`));
  cy.contains("Tenant deleted");
  // While there is an operator, the set-up link does not work.
  cy.signalbox(["admin", "set-operator", team.email, "--remove"]);
});
