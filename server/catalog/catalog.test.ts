import { expect, test } from "vitest";
import { Catalog } from "./catalog.ts";
import type { Definition } from "./kinds.ts";
import { CustomerSettings } from "./settings/customer.ts";

test("a catalog that missed a customer's deletion drops it when it hears that its name was given up", () => {
  const acme: Definition<"customer"> = {
    ...{ kind: "customer", manager: "", name: "acme", settings: CustomerSettings.parse({}), sealed: null },
    ...{ id: 5, tenantId: 1, revision: 1, createdVersion: 1, deleted: false, updatedAt: 0 },
  };
  const retired = { ...acme, name: "acme #5", deleted: true };
  const successor = { ...acme, id: 9 };
  const foundAfter = (...changed: Definition[]): number | undefined => {
    const catalog = new Catalog(1);
    catalog.advance(catalog.tenant, [acme]);
    catalog.advance(catalog.tenant, changed);
    return catalog.find("customer", "acme")?.id;
  };

  // The successor has been deleted and forgotten too.
  expect(foundAfter(retired)).toBeUndefined();
  expect([foundAfter(retired, successor), foundAfter(successor, retired)]).toEqual([9, 9]);
});
