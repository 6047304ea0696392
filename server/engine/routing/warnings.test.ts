import { expect, test } from "vitest";
import { Catalog } from "../../catalog/catalog.ts";
import { type Definition, type Kind, livesOnManager, settingsSchemas } from "../../catalog/kinds.ts";
import { parseAddress } from "../../catalog/names.ts";
import { usesOf } from "../../catalog/references.ts";
import { warningsOf } from "./warnings.ts";

const catalog = new Catalog(1);

function define(kind: Kind, address: string, given: object = {}): Definition {
  const ref = parseAddress(address, livesOnManager(kind) ? "main" : "");
  const settings = settingsSchemas[kind].parse(given);
  const definition = { id: catalog.objectCount + 1, kind, ...ref, settings } as Definition;
  catalog.advance(catalog.tenant, [definition]);
  return definition;
}

const forward = (...queues: string[]) => ({ action: { type: "forward", queues } });
const warned = (entry: Definition, suggest = true) =>
  warningsOf(catalog, entry, suggest).map(({ field, message }) => `${field}: ${message}`);
const users = (name: string, manager: string) =>
  usesOf(catalog, "queue", { name, manager }).map(({ user, field, role }) => `${user.name} ${field} ${role}`);

define("manager", "main");
define("manager", "PARIS");
for (const queue of ["orders", "orders@PARIS", "stock@PARIS"]) define("queue", queue);
define("queue", "LONDON", { type: "transmission" });

test("a queue's users are found in every kind, and a rule only on its triggers' managers", () => {
  define("source", "shop", { queue: "orders", provider: "stripe" });
  define("queue", "sales", { type: "alias", target: "orders" });
  define("rule", "copy", forward("orders", "books@LONDON"));
  define("trigger", "copier", { queue: "sales", rules: ["copy"] });

  expect(users("orders", "main")).toEqual([
    "sales target resolves",
    "copy action.queues.0 forwards",
    "shop queue puts",
  ]);
  expect(users("orders", "PARIS")).toEqual([]);
  expect(users("LONDON", "main")).toEqual(["copy action.queues.1 routes"]);
});

test("a name that leads nowhere is warned of, with near names only if they are asked for", () => {
  const alias = define("queue", "typo", { type: "alias", target: "ordrs" });
  expect(warned(alias)).toEqual(['target: There is no queue "ordrs". Did you mean "orders"?']);
  expect(warned(alias, false)).toEqual(['target: There is no queue "ordrs".']);
  expect(warned(define("source", "via", { queue: "typo", provider: "stripe" }), false)).toEqual([
    'queue: There is no queue "ordrs".',
  ]);
  expect(warned(define("channel", "out", { type: "sender", transmissionQueue: "orders" }))).toEqual([
    'transmissionQueue: "orders" is not a transmission queue.',
  ]);
  expect(warned(define("rule", "far", forward("any@LONDON", "any@LONDN")))).toEqual([
    expect.stringMatching(/^action.queues.1: .* cannot reach "LONDN". Did you mean "LONDON"\?$/),
  ]);
});

test("a rule's queues are looked for where its triggers are, and anywhere until it has one", () => {
  const rule = define("rule", "restock", forward("stock"));
  expect(warned(rule)).toEqual([]);

  const trigger = define("trigger", "restocker", { queue: "orders", rules: ["restock"] });
  expect(warned(rule)).toEqual(['action.queues.0: There is no queue "stock".']);
  expect(warned(trigger)).toEqual(['rules.0: Its rule "restock" cannot act. There is no queue "stock".']);
});
