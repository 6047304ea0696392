import { totpCode } from "../test/totp.ts";
import { checkBothThemes } from "./support/accessibility.ts";
import { callApi, sendMessages, statusOf, webhookQueue } from "./support/api.ts";
import {
  chooseAction,
  confirm,
  field,
  figure,
  inDialog,
  labelled,
  openTab,
  press,
  row,
  untilLive,
  visit,
} from "./support/controls.ts";
import type { Team } from "./support/sign-in.ts";
import { ownTeam } from "./support/team.ts";

const team = ownTeam("accounts", beforeEach);

function fillInSignIn(email: string, password: string): void {
  cy.contains("h1", "Sign in");
  untilLive();
  field("Email").type(email);
  field("Password").type(`${password}{enter}`);
}

function chooseFromMenu(menu: string, item: string): void {
  cy.contains("header button", menu).click();
  cy.contains("[role=menuitem]", item).click();
}

it("signs in, comes back to the page that was asked for, makes a token and revokes it", () => {
  cy.request("/sign-in")
    .its("headers.content-security-policy")
    .should("match", /script-src 'nonce-/);
  visit("/settings");
  fillInSignIn(team.email, "a wrong password");
  cy.contains("Invalid email or password");
  checkBothThemes();
  field("Password").clear().type(`${team.password}{enter}`);

  press("New token");
  field("Name").type("shop");
  cy.get("input[placeholder='orders.*']").clear().type("orders.*");
  field("manage").click();
  press("Create token");
  cy.contains("[role=dialog] code", "sbx_").invoke("text").as("token", { type: "static" });
  press("Done");
  cy.contains("tr", "send, peek, receive on orders.*");
  cy.get<string>("@token").then((token) =>
    callApi({ ...team, token }, "GET /whoami")
      .its("actor.name")
      .should("equal", "shop"),
  );

  labelled("Revoke shop").click();
  press("Revoke token");
  cy.contains("Token revoked");
  cy.get<string>("@token").then((token) => statusOf(token, "/whoami").should("equal", 401));
  openTab("Audit log");
  cy.contains("token.revoked").click();
  cy.contains("[role=dialog]", team.email);
});

it("makes an access key, and names the key that ends with a token", () => {
  callApi(team, "POST /access-keys", { name: "worker" });
  cy.signIn(team);
  visit("/settings");
  press("New access key");
  field("Name").type("laptop{enter}");
  cy.contains("[role=dialog] code", "--endpoint-url http").should("contain", "AWS_ACCESS_KEY_ID=SBXK");
  press("Done");
  cy.contains("tr", "worker").should("contain", "Made by the token “first token”");

  labelled("Revoke first token").click();
  cy.contains("[role=dialog]", "This also ends 1 access key").should("contain", "worker");
  press("Revoke token");
  cy.contains("Token revoked, with 1 access key");
  cy.contains("tr", "worker").should("not.exist");
  cy.contains("tr", "laptop");
});

it("shows what a demotion withdraws, keeps the token that is ticked, and names each token's maker in the audit log", () => {
  const developer = { email: `developer@${team.tenant}.example`, password: team.password };
  const tokens: Record<string, string> = {};
  cy.signalbox(["admin", "add-member", team.tenant, developer.email, "--role", "developer", "--password-stdin"], {
    input: developer.password,
  });
  cy.signIn(developer);
  for (const name of ["laptop", "shop"]) {
    const headers = { origin: Cypress.config("baseUrl") };
    cy.request({ method: "POST", url: "/trpc/accounts.tokens.create", headers, body: { name } }).then(({ body }) => {
      tokens[name] = body.result.data.token;
    });
  }
  cy.signIn(team);
  visit("/settings?tab=members");

  labelled(`Role of ${developer.email}`).select("admin");
  cy.contains("[role=dialog]", "Nothing is withdrawn.");
  press("Cancel");
  labelled(`Role of ${developer.email}`).should("have.value", "developer").select("viewer");
  cy.contains("[role=dialog] li", "change settings");
  field("Keep shop").click();
  checkBothThemes();
  confirm("Make viewer and revoke 1 token");
  labelled(`Role of ${developer.email}`).should("have.value", "viewer");
  cy.then(() => statusOf(tokens.laptop ?? "", "/whoami").should("equal", 401));
  cy.then(() => callApi({ ...team, token: tokens.shop ?? "" }, "PUT /queues/orders", {}));

  labelled(`Remove ${developer.email}`).click();
  confirm("Remove member and revoke 1 token");
  openTab("Audit log");
  row("orders@main").should("contain", `made by ${developer.email}`);
});

it("invites a viewer by link, who can look, and change nothing but their own account", () => {
  const email = `viewer@${team.tenant}.example`;
  webhookQueue(team, "orders", [200], []);
  cy.signIn(team);
  visit("/settings?tab=members");
  press("Invite somebody");
  inDialog(() => {
    field("Email").type(email);
    field("Role").select("viewer");
    press("Invite");
  });
  cy.contains("code", "/invitation?token=").then((link) => visit(link.text()));
  field("Password").type("the viewer's password{enter}");
  cy.location("pathname").should("equal", `/t/${team.tenant}`);

  visit("/settings");
  cy.contains(`Your role in ${team.tenant} is viewer.`);
  cy.get("[role=tab]").should("have.length", 1).and("have.text", "Usage");

  visit("/queues/orders?tab=triggers");
  cy.contains(`You are a viewer of ${team.tenant}, so this is read-only.`);
  labelled("Enable orders").should("be.disabled");
  openTab("Settings");
  for (const label of ["Description", "Allow puts"]) field(label).should("be.disabled");
  for (const button of ["Send a message", "Probe route", "Save settings"])
    cy.contains("button", button).should("be.disabled");
  checkBothThemes();
  labelled("More actions").click();
  cy.contains("[role=menuitem]", "Delete queue").should("have.attr", "aria-disabled", "true");

  visit("/settings/account");
  cy.contains("button", "Change password").should("be.enabled");
});

it("resets a password by the operator's link, turns on two-factor, and signs in with a backup code", () => {
  cy.signalbox(["admin", "reset-password", team.email, "--json"]).then(({ stdout }) =>
    visit(`/reset-password${new URL(JSON.parse(stdout).link).search}`),
  );
  field("New password").type("a new password{enter}");
  cy.contains("Your password is changed.");
  cy.signIn({ email: team.email, password: "a new password" });

  visit("/settings/account");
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

  chooseFromMenu(team.email, "Sign out");
  fillInSignIn(team.email, "a new password");
  cy.intercept("/api/auth/two-factor/verify-totp").as("code");
  for (let count = 0; count < 5; count++) {
    cy.contains("button[type=submit]", "Verify").should("not.have.attr", "aria-disabled");
    field("Code").clear().type("0{enter}");
    cy.wait("@code");
  }
  cy.contains("That was 5 wrong codes.");
  field("Password").type("a new password{enter}");
  cy.get<string>("@backupCodes").then((codes) => field("Code").type(`${codes.slice(0, 11)}{enter}`));
  cy.location("pathname").should("equal", `/t/${team.tenant}`);
  cy.request("/v1/whoami").its("body.role").should("equal", "owner");
});

it("keeps each tab to the tenant in its address, asks about a link without one, and tells of a removal", () => {
  const other = { ...team, tenant: `${team.tenant}/100%` };
  const queueOf = ({ tenant }: Team): string => `/t/${encodeURIComponent(tenant)}/queues/orders`;
  const depthOf = (owner: Team) => callApi(owner, "GET /queues/orders").its("depth");
  cy.signalbox(["admin", "create-tenant", other.tenant, "--json"]).then(({ stdout }) => {
    other.token = JSON.parse(stdout).token;
    for (const owner of [team, other]) {
      callApi(owner, "PUT /queues/orders");
      sendMessages(owner, "orders", [{}]);
    }
  });
  cy.signalbox(["admin", "add-member", other.tenant, team.email, "--role", "admin", "--password-stdin"], {
    input: team.password,
  });
  cy.signIn(team);

  visit("/queues/orders");
  cy.contains("h1", "Choose a tenant");
  cy.contains("a", other.tenant).click();
  cy.title().should("equal", `orders · ${other.tenant} · Signalbox`);
  cy.contains("header button", other.tenant);

  // A second tab, with the same session and storage, is the last to open a tenant.
  cy.window().then((first) => {
    const second = first.open(queueOf(team)) as Window;
    cy.wrap(second).its("document.body.innerText").should("contain", "orders").and("not.contain", other.tenant);
    cy.reload();
    chooseAction("Purge");
    cy.contains("[role=dialog]", `Tenant ${other.tenant}`);
    confirm("Purge 1 message");
    cy.contains("Purged 1 message");
    figure("Depth").should("contain", "0");
    cy.then(() => depthOf(other).should("equal", 0));
    depthOf(team).should("equal", 1);
    cy.wrap(second).its("location.pathname").should("equal", queueOf(team));
    cy.then(() => second.close());
  });

  chooseFromMenu(other.tenant, "owner");
  cy.location("pathname").should("equal", `/t/${team.tenant}`);
  cy.go("back");
  cy.contains("header button", other.tenant);
  const headers = { origin: Cypress.config("baseUrl") };
  cy.request({ method: "POST", url: "/trpc/accounts.members.leave", headers, body: { name: other.tenant } });
  cy.contains("h1", `You have left ${other.tenant}`);
  cy.location("pathname").should("equal", queueOf(other));
});

it("asks before it loses what was typed, refuses a header given twice, and sends once when an answer is lost", () => {
  const asked = cy.stub().returns(false);
  cy.on("window:confirm", asked);
  callApi(team, "PUT /queues/orders");
  cy.signIn(team);
  visit("/queues/orders?tab=settings");
  field("Description").type("x");
  cy.contains("nav a", "Rules").click();
  cy.wrap(asked).should("have.callCount", 1);

  press("Send a message");
  inDialog(() => {
    field("Body").type("once{esc}");
    cy.wrap(asked).should("have.callCount", 2);
    cy.contains("summary", "More properties").click();
    for (const [index, name] of ["a", "A"].entries()) {
      press("Add header");
      labelled(`Name of header ${index + 1}`).type(name);
    }
    cy.contains('"A" is already the name of header 1.');
    press("Send");
    labelled("Remove header 2").click();

    cy.intercept({ url: "/trpc/queues.send*", times: 1 }, (request) =>
      request.continue((answer) => answer.send(502, "Bad gateway")),
    );
    press("Send");
    cy.contains("Signalbox did not answer");
    press("Send");
  });
  cy.contains("Message sent");
  callApi(team, "GET /queues/orders").its("depth").should("equal", 1);

  // Browsers let only a top-level page refuse Back, and Cypress shows its page in a frame, so this takes a new tab.
  cy.window().then((first) => {
    const tab = first.open(`/t/${team.tenant}/rules`) as Window;
    const shows = (text: string) => cy.wrap(tab).its("document.body.innerText").should("contain", text);
    shows("New rule");
    cy.then(() => tab.document.querySelector<HTMLElement>("nav a[href$='/import']")?.click());
    shows("Open a file");
    cy.then(() => {
      tab.document.querySelector("textarea")?.focus();
      tab.document.execCommand("insertText", false, "DEFINE");
    });
    cy.then(() => {
      tab.confirm = asked;
      tab.history.back();
    });
    cy.wrap(asked).should("have.callCount", 3);
    shows("Open a file");
    cy.then(() => tab.close());
  });
});

describe("an operator", () => {
  // While there is an operator the set-up link does not work, so none is left behind, even by a failure.
  afterEach(() => cy.signalbox(["admin", "set-operator", team.email, "--remove"]));

  it("makes a tenant, switches to it, limits it, suspends it and deletes it", () => {
    const second = `${team.tenant}-second`;
    const act = (item: string) => chooseAction(item, `Actions for ${second}`);
    cy.signalbox(["admin", "set-operator", team.email]);
    cy.signIn(team);
    visit(`/operator?search=${team.tenant}`);
    press("New tenant");
    inDialog(() => field("Name").type(`${second}{enter}`));
    act("Edit quotas");
    inDialog(() => field("Objects").clear().type("50{enter}"));
    row(second).should("contain", "5 of 50");

    chooseFromMenu("Signalbox", second);
    cy.location("pathname").should("equal", `/t/${second}`);
    visit(`/settings?tab=usage&tenant=${second}`);
    cy.contains("5 of 50");
    checkBothThemes();

    visit(`/operator?search=${second}`);
    act("Suspend");
    press("Suspend tenant");
    row(second).should("contain", "Suspended");
    act("Delete");
    inDialog(() => field("The tenant's name").type(`${second}{enter}`));
    cy.contains("Tenant deleted");
  });
});
