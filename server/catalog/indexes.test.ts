import * as fc from "fast-check";
import { expect, test } from "vitest";
import { Catalog } from "./catalog.ts";
import { Draft } from "./draft.ts";
import { triggersByRule } from "./indexes.ts";
import type { Definition, Lookup } from "./kinds.ts";
import { TriggerSettings } from "./settings/trigger.ts";

const RULES = ["a", "b", "c"];
const edits = fc.array(fc.record({ id: fc.nat(4), rules: fc.option(fc.subarray(RULES), { freq: 3 }) }));

function expectIndexToMatchScan(lookup: Lookup) {
  for (const rule of RULES) {
    const scanned = lookup.all("trigger").filter(({ settings }) => settings.rules.includes(rule));
    expect(new Set(lookup.where(triggersByRule, rule))).toEqual(new Set(scanned));
  }
}

test("an index finds what a scan finds, after any changes to a catalog and to a draft of it", async () => {
  const property = fc.property(edits, edits, (saved, drafted) => {
    const catalog = new Catalog(1);
    const store = (definition: object) =>
      catalog.advance({ ...catalog.tenant, version: catalog.version + 1 }, [definition as Definition]);
    const settingsWith = (rules: string[] | null) => TriggerSettings.parse({ queue: "orders", rules: rules ?? [] });
    store({ id: -1, kind: "manager", name: "main" });
    for (const { id, rules } of saved) {
      store({ id, kind: "trigger", name: `t${id}`, manager: "main", settings: settingsWith(rules), deleted: !rules });
      expectIndexToMatchScan(catalog);
    }

    const draft = new Draft(catalog, undefined as never, undefined as never, 0);
    for (const { id, rules } of drafted) {
      const ref = { name: `t${id}`, manager: "main" };
      draft.put("trigger", ref, settingsWith(rules));
      if (!rules) draft.remove("trigger", ref);
      expectIndexToMatchScan(draft);
    }
    expectIndexToMatchScan(catalog);
  });
  await fc.assert(property, { seed: 1 });
});
