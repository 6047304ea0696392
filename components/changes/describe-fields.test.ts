import { expect, test } from "vitest";
import { fieldChanges } from "../../common/field-changes.ts";
import { authorsOf } from "./authors.ts";
import { differencesOf, labelOf } from "./describe-fields.ts";

const first = {
  description: "",
  conditions: ["a", "b", "c"],
  action: { type: "webhook", endpoint: "shop" },
  stop: false,
};
const between = (before: object, after: object) => differencesOf("rule", fieldChanges(before, after));

test("only the lines that changed are shown", () => {
  expect(between(first, first)).toEqual([]);
  expect(between(first, { ...first, conditions: ["a", "x", "c"], stop: true })).toEqual([
    { setting: "Conditions", removed: ["b"], added: ["x"] },
    { setting: "Stop after this rule", removed: ["off"], added: ["on"] },
  ]);
});

test("a new order is a change", () => {
  expect(between(first, { ...first, conditions: ["a", "c", "b"] })).toEqual([
    { setting: "Conditions", removed: ["b", "c"], added: ["c", "b"] },
  ]);
});

test("an action of another type is shown field by field", () => {
  const action = { type: "command", headers: { "x.Team": "shop" }, retry: { delaysSeconds: [60, 3600] } };
  expect(between(first, { ...first, action })).toEqual([
    { setting: "Action", removed: ["webhook"], added: ["command"] },
    { setting: "Header x.Team", removed: [], added: ["shop"] },
    { setting: "Retry after", removed: [], added: ["1m, 1h"] },
    { setting: "Endpoint", removed: ["shop"], added: [] },
  ]);
});

test("a conflict names whoever last changed that field, or else all who may have", () => {
  const changes = [
    { author: "deploy", authorType: "token", fields: [{ path: ["description"] }] },
    { author: "b@example.com", authorType: "user", fields: [{ path: ["retry", "delaysSeconds"] }] },
    { author: "a@example.com", authorType: "user", fields: [{ path: ["retry", "delaysSeconds"] }] },
  ];
  expect(authorsOf(changes, "retry")).toEqual(["b@example.com"]);
  expect(authorsOf(changes, "auth.credential")).toEqual(['the token "deploy"', "b@example.com", "a@example.com"]);
});

test("a webhook's settings have their form's labels, for an endpoint and for a subscription", () => {
  expect(labelOf("endpoint", ["auth", "tokenUrl"])).toBe("Token URL");
  expect(labelOf("subscription", ["webhook", "clientCertificate", "certificate"])).toBe("Client certificate");
});
