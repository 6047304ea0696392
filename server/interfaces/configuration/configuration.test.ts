import { Ajv } from "ajv";
import { expect, test, vi } from "vitest";
import { parse } from "yaml";
import type { TenantClient } from "../../../test/tenant-client.ts";
import { createWorld } from "../../../test/world.ts";

const SECRET = `whsec_${Buffer.alloc(32, 7).toString("base64")}`;

const FILE = `version: 1

managers:
  - name: EDGE
    reportQueue: reports

queues:
  - name: out
    manager: EDGE
    type: transmission
    triggering: {}
  - name: reports
    manager: EDGE
  - name: "007"
    description: |-
      no
      yes: é
  - name: SYSTEM.JOURNAL
    maxDepth: 10
  - name: __proto__
  - name: orders
    triggering:
      type: depth
      depth: 5

endpoints:
  - name: shop
    url: https://shop.invalid/hook
    headers:
      x-team: sales
    auth:
      type: bearer
      token:
        env: SIGNALBOX_ENDPOINT_SHOP_TOKEN
    secret:
      env: SIGNALBOX_ENDPOINT_SHOP_SECRET

rules:
  - name: big
    conditions:
      - json.total > 100
    action:
      type: webhook
      endpoint: shop

triggers:
  - name: z-first
    queue: orders
    rules:
      - big
  - name: a-second
    queue: orders
    processing: peek

processes:
  - name: load
    endpoint: shop

channels:
  - name: link
    manager: EDGE
    type: sender
    transmissionQueue: out

sources:
  - name: git
    queue: orders
    provider: github
    secret:
      env: SIGNALBOX_SOURCE_GIT_SECRET
`;

const env = {
  SIGNALBOX_ENDPOINT_SHOP_TOKEN: "bearer-token",
  SIGNALBOX_ENDPOINT_SHOP_SECRET: SECRET,
  SIGNALBOX_SOURCE_GIT_SECRET: "git-secret",
};

async function exported({ api }: TenantClient) {
  return (await api.configuration.export.query({})).file;
}

async function refusal(tenant: TenantClient, file: string | Buffer, query = "") {
  const { status, body } = await tenant.rest("POST", `/v1/configuration/apply${query}`, file);
  expect(status).toBeGreaterThanOrEqual(400);
  return body.detail;
}

test("export, apply to an empty tenant, export: the files are equal", async () => {
  await using world = await createWorld();
  await world.api.configuration.import.mutate({ file: FILE, env });
  const file = await exported(world);
  const other = await world.addTenant("other");
  await other.api.configuration.import.mutate({ file, env });

  expect(file).toBe(FILE);
  expect(await exported(other)).toBe(file);
  expect(await other.api.configuration.diff.mutate({ file, env, prune: true })).toMatchObject({
    changes: [],
    notes: [],
  });
});

test("secrets come from the caller, are kept when it has none, and are never shown", async () => {
  await using world = await createWorld();
  const { import: apply, diff } = world.api.configuration;
  vi.stubEnv("SIGNALBOX_ENDPOINT_SHOP_TOKEN", "the server's own");
  expect(await refusal(world, FILE)).toContain(
    "Line 33: auth.token: the environment variable SIGNALBOX_ENDPOINT_SHOP_TOKEN is not set.",
  );
  vi.unstubAllEnvs();

  expect(JSON.stringify(await apply.mutate({ file: FILE, env }))).not.toMatch(/whsec_|bearer-token|git-secret/);
  expect((await apply.mutate({ file: FILE })).changes).toEqual([]);
  expect((await diff.mutate({ file: FILE, env })).changes).toEqual([]);
  expect((await diff.mutate({ file: FILE, env: { SIGNALBOX_SOURCE_GIT_SECRET: "new" } })).changes).toMatchObject([
    { name: "git", fields: [{ field: "secrets", before: null, after: null }] },
  ]);
  const literal = `version: 1\nendpoints:\n  - { name: a, url: "https://a.invalid", secret: "${SECRET}" }`;
  expect(await refusal(world, literal)).toContain(
    "Line 3: secret: a secret stays out of the file. Write { env: VARIABLE }.",
  );
});

test("names that differ only in punctuation get their own variables", async () => {
  await using world = await createWorld();
  for (const name of ["a.b", "a-b"]) await world.api.endpoints.put.mutate({ name, url: "https://a.invalid" });
  expect(new Set((await exported(world)).match(/env: \w+/g)).size).toBe(2);
});

test("apply is all or nothing, and errors name their lines", async () => {
  await using world = await createWorld();
  const queues = "version: 1\nqueues:\n  - name: a\n";
  expect(await refusal(world, `${queues}triggers:\n  - name: t\n    queue: a\n    rules:\n      - absent`)).toBe(
    'Line 8: There is no rule "absent".',
  );
  expect((await refusal(world, `${queues}    maxDept: 1\n  - name: 12\n  - name: b\n  - name: b`)).split("\n")).toEqual(
    [
      'Line 4: maxDept: is not a known field. Did you mean "maxDepth"?',
      "Line 5: name: must be text. Put it in quotes.",
      'Line 7: The queue "b" is already on line 6.',
    ],
  );
  expect(await refusal(world, `${queues}    name: b`)).toMatch(/^Line 4: "name" is given twice/);
  expect(await refusal(world, `${queues}\tjournal: true`)).toMatch(/^Line \d: .*tab/i);
  expect(await refusal(world, `${queues}---\n${queues}`)).toMatch(/^Line 4: a second YAML document/);
  expect(await refusal(world, queues.replace(" ", "\u00a0"))).toMatch(/^Line 1: .*no-break space/);
  expect(await refusal(world, "", "?prune=true")).toMatch(/^Line 1: version: must be 1/);
  expect(await exported(world)).toBe("version: 1\n");
});

test("only prune deletes, and only purge discards messages", async () => {
  await using world = await createWorld();
  const { import: apply, diff } = world.api.configuration;
  await apply.mutate({ file: FILE, env });
  await world.put("007", "one", "two");
  const file = "version: 1\n";

  expect(await apply.mutate({ file })).toMatchObject({ changes: [], unlisted: 13 });
  expect((await diff.mutate({ file, prune: true })).changes).toContainEqual(
    expect.objectContaining({ action: "delete", name: "007", messages: 2 }),
  );
  expect(await refusal(world, file, "?prune=true")).toContain("007@main (2)");
  expect(await refusal(world, `${file}rules: [{name: r}]`, "?prune=true&purge=true")).toMatch(/^Line 2: action/);
  expect([await exported(world), await world.depth("007")]).toEqual([FILE, 2]);

  await apply.mutate({ file, prune: true, purge: true });
  expect(await exported(world)).toBe(file);
});

test("a file that is over the quota is refused by a diff, and before anything is purged", async () => {
  await using world = await createWorld();
  await world.queue("old");
  await world.put("old", "kept");
  const objects = (await world.services.catalogs.fresh(world.scope.tenantId)).objectCount;
  await world.services.prisma.tenant.update({
    where: { id: world.scope.tenantId },
    data: { quotas: { objects }, settingsVersion: { increment: 1 } },
  });
  const wanted = { file: "version: 1\nqueues: [{name: a}, {name: b}]", prune: true };

  await expect(world.api.configuration.import.mutate({ ...wanted, purge: true })).rejects.toThrow(/quota/);

  expect(await world.depth("old")).toBe(1);
  await expect(world.api.configuration.diff.mutate(wanted)).rejects.toThrow(/quota/);
});

test("a diff shows each setting that changes, and says that triggers keep their order", async () => {
  await using world = await createWorld();
  await world.api.configuration.import.mutate({ file: FILE, env });
  const file = FILE.replace("depth: 5", "depth: 6").replace("triggers:\n", "$&  - { name: new, queue: orders }\n");
  expect(await world.api.configuration.diff.mutate({ file })).toMatchObject({
    changes: [
      { action: "update", name: "orders", fields: [{ field: "triggering.depth", before: "5", after: "6" }] },
      { action: "create", name: "new" },
    ],
    notes: [expect.stringContaining("z-first, a-second, then any new ones")],
  });
});

test("anchors and merges work, but not as a bomb", async () => {
  await using world = await createWorld();
  const file = "version: 1\nqueues:\n  - &base { name: a, journal: true }\n  - { name: b, <<: *base }";
  await world.api.configuration.import.mutate({ file });
  expect(await world.api.queues.get.query({ name: "b" })).toMatchObject({ journal: true });

  const levels = Array.from({ length: 20 }, (_, n) => `k${n + 1}: &a${n + 1} [${`*a${n},`.repeat(9)}]`);
  expect(await refusal(world, ["k0: &a0 x", ...levels].join("\n"))).toMatch(
    /^Line \d+: aliases make the file too large/,
  );
  expect(await refusal(world, "a: &a [*a]")).toMatch(/^Line 1: no anchor/);
  expect(await refusal(world, "[".repeat(100_000))).toMatch(/^Line 1: nested more than/);
  expect(await refusal(world, "#".repeat(9 * 2 ** 20))).toMatch(/at most \d+ characters/);
});

test("a file means the same with CRLF, a byte order mark, UTF-16, tabs and blank lines", async () => {
  await using world = await createWorld();
  await world.api.configuration.import.mutate({ file: FILE, env });
  const windows = `\ufeff\n${FILE.replaceAll("name: ", "name:\t").replaceAll("  - name", "\n$&")}`.replaceAll(
    "\n",
    "\r\n",
  );
  for (const bytes of [Buffer.from(windows), Buffer.from(windows, "utf16le")]) {
    expect((await world.rest("POST", "/v1/configuration/diff?prune=true", bytes)).body.changes).toEqual([]);
  }
});

test("the JSON Schema accepts an export, and refuses a misspelling and a secret in the file", async () => {
  await using world = await createWorld();
  const validate = new Ajv({ validateFormats: false }).compile(
    (await world.rest("GET", "/v1/configuration/schema")).body,
  );
  const accepts = (file: string) => validate(parse(file));
  expect(accepts(FILE)).toBe(true);
  expect(accepts(FILE.replace("maxDepth", "maxDept"))).toBe(false);
  expect(accepts(FILE.replace("env: SIGNALBOX_ENDPOINT_SHOP_TOKEN", "literal"))).toBe(false);
});

test("prune puts main back to its defaults, though the file has objects on it", async () => {
  await using world = await createWorld();
  await world.queue("orders");
  const file = await exported(world);
  await world.api.managers.patch.mutate({ name: "main", tracking: false, reportQueue: "reports" });

  await world.api.configuration.import.mutate({ file, prune: true });

  expect(await exported(world)).toBe(file);
});

test("prune keeps a manager that the file's objects are on, with its report queue", async () => {
  await using world = await createWorld();
  await world.api.managers.put.mutate({ name: "EDGE", reportQueue: "reports" });
  await world.queue("orders", { manager: "EDGE" });
  const file = "version: 1\nqueues:\n  - { name: orders, manager: EDGE }";

  expect((await world.api.configuration.diff.mutate({ file, prune: true })).changes).toEqual([]);
});
