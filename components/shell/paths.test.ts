import { expect, test } from "vitest";
import { decodeName, lacksTenant, tenantIn, tenantPaths } from "../../common/dashboard-paths.ts";

test.each(["orders", "SYSTEM.DEAD.LETTER", "a/b", "100%", "a%2Fb", ".", "..", "../x", "queues", "a.rsc"])(
  "the name %s, of a tenant and of a queue, survives a browser's reading of its URL",
  (name) => {
    const { pathname } = new URL(tenantPaths(name, "http://localhost").queue(name));
    const [list, param = "", ...rest] = pathname.split("/").slice(3);
    expect(pathname).not.toMatch(/\.rsc$/);
    expect([tenantIn(pathname), list, decodeName(param), rest]).toEqual([name, "queues", name, []]);
  },
);

test("only a manager other than main is named in the URL", () => {
  const paths = tenantPaths("acme");
  expect(paths.queue("orders", { manager: "main", tab: undefined })).toBe("/t/acme/queues/orders");
  expect(paths.queue("orders", { manager: "EDGE/1", tab: "settings" })).toBe(
    "/t/acme/queues/orders?manager=EDGE%2F1&tab=settings",
  );
});

test("no tenant is read from another address, or from a name that none can have", () => {
  expect(["/queues/t/acme", "/tenants", "/t/", "/t/a%0Ab", "/t/%C3%A9"].filter(tenantIn)).toEqual([]);
});

test("only a tenant's pages can lack a tenant", () => {
  const lacking = ["/", "/?guide=1", "/queues", "/queues/a%2Fb?next=/x/y", "/settings?tab=audit"];
  const others = ["/t/acme", "/settings/account", "/sign-in", "/queuesx", "//host", "/queues/../../x", "queues", ""];
  expect([...lacking, ...others].filter(lacksTenant)).toEqual(lacking);
});
