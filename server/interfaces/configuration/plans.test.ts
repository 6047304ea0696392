import { afterAll, beforeAll, expect, test } from "vitest";
import { signalbox } from "../../../test/command-line.ts";
import { numbered, peekBodies } from "../../../test/recovery.ts";
import type { TenantClient } from "../../../test/tenant-client.ts";
import { createWorld, type World } from "../../../test/world.ts";
import type { SettingsFollower } from "../../catalog/change-settings.ts";

let world: World;
let tenants = 0;
beforeAll(async () => {
  world = await createWorld();
});
afterAll(() => world[Symbol.asyncDispose]());

const PRUNE_ALL = { file: "version: 1", prune: true };

/** A tenant whose queue OLD holds two messages. */
async function furnished(): Promise<TenantClient> {
  const tenant = await world.addTenant(`tenant-${++tenants}`);
  await tenant.queue("OLD");
  await tenant.put("OLD", "1", "2");
  return tenant;
}

test.each<[string, (tenant: TenantClient) => Promise<unknown>, string, number]>([
  ["another queue would go", (tenant) => tenant.queue("NEW"), "would change is different", 2],
  ["more messages would go", (tenant) => tenant.put("OLD", "3"), 'arrived on "OLD"', 3],
  [
    "as many messages would go, but others",
    async (tenant) => {
      await tenant.drain("OLD");
      await tenant.put("OLD", "3", "4");
    },
    'arrived on "OLD"',
    2,
  ],
])("a file is not applied, and nothing is purged, if %s", async (_, meanwhile, cause, depth) => {
  const tenant = await furnished();
  const { preview } = await tenant.api.configuration.diff.mutate(PRUNE_ALL);
  await meanwhile(tenant);

  expect(await tenant.rest("POST", "/v1/configuration/apply", { ...PRUNE_ALL, purge: true, preview })).toMatchObject({
    status: 409,
    body: { code: "conflict", field: "preview", detail: expect.stringContaining(cause) },
  });
  expect(await tenant.api.queues.get.query({ name: "OLD" })).toMatchObject({ depth, putEnabled: true });
});

test("a file is not applied over a setting that was changed after its dry run", async () => {
  const tenant = await furnished();
  const file = "version: 1\nqueues: [{name: OLD, maxDepth: 10}]";
  const { preview } = await tenant.api.configuration.diff.mutate({ file });
  await tenant.queue("OLD", { description: "mine" });
  await expect(tenant.api.configuration.import.mutate({ file, preview })).rejects.toThrow("is different");
});

test("fewer messages are the same plan, and the answer says how many went", async () => {
  const tenant = await furnished();
  const file = "version: 1\nqueues: [{name: OLD, type: transmission}]";
  const { preview, changes } = await tenant.api.configuration.diff.mutate({ file });
  await tenant.ack("OLD", ...(await tenant.receive("OLD", { max: 1 })));

  const applied = await tenant.api.configuration.import.mutate({ file, purge: true, preview });

  expect(changes).toMatchObject([{ name: "OLD", messages: 2, fields: [{ field: "type" }] }]);
  expect(applied.changes).toEqual([{ ...changes[0], messages: 1 }]);
  expect(await tenant.api.queues.get.query({ name: "OLD" })).toMatchObject({ type: "transmission", putEnabled: true });
});

test("a put at the last moment keeps every message, and leaves the queue open", async () => {
  const tenant = await furnished();
  const { preview } = await tenant.api.configuration.diff.mutate(PRUNE_ALL);
  const { settingsFollowers } = world.services;
  let late: string[] | undefined;
  // It runs inside the first change of settings, which comes after the plan has been checked.
  const putOnce: SettingsFollower = async () => {
    if (!late) late = await tenant.put("OLD", "late");
    return undefined;
  };
  settingsFollowers.unshift(putOnce);

  await expect(tenant.api.configuration.import.mutate({ ...PRUNE_ALL, purge: true, preview })).rejects.toThrow(
    "arrived",
  );

  await tenant.put("OLD", "later");
  expect(await peekBodies(tenant, "OLD")).toEqual(["1", "2", "late", "later"]);
});

test("a put during a long purge cannot leave a file half applied", async () => {
  const tenant = await furnished();
  await tenant.queue("BUSY");
  await tenant.put("BUSY", ...numbered(1000));
  let applying = true;
  const applied = tenant.api.configuration.import.mutate({ ...PRUNE_ALL, purge: true }).finally(() => {
    applying = false;
  });
  let accepted = 0;
  while (applying) accepted += Number((await tenant.rest("POST", "/v1/queues/OLD/messages", "x")).status === 201);

  const lost = (await applied).changes.reduce((sum, { messages }) => sum + messages, 0);
  expect(lost).toBe(1002 + accepted);
});

test.each([
  ["CLEAR QLOCAL(OLD)", (tenant: TenantClient) => tenant.put("OLD", "3")],
  ["DELETE QLOCAL(OLD) PURGE", (tenant: TenantClient) => tenant.put("OLD", "3")],
  ["CLEAR QLOCAL(OLD)\nDELETE QLOCAL(NEW)", (tenant: TenantClient) => tenant.queue("NEW")],
])("no command of a script runs if its plan has changed: %s", async (commands, meanwhile) => {
  const tenant = await furnished();
  const script = `DEFINE QLOCAL(FIRST)\n${commands}\nDISPLAY QLOCAL(*) CURDEPTH`;
  const stale = await tenant.api.mqsc.run.mutate({ script, dryRun: true });
  await meanwhile(tenant);
  const depth = await tenant.depth("OLD");

  await expect(tenant.api.mqsc.run.mutate({ script, preview: stale.preview })).rejects.toThrow("since the dry run");

  expect((await tenant.rest("GET", "/v1/queues/FIRST")).status).toBe(404);
  const { preview, discarded } = await tenant.api.mqsc.run.mutate({ script, dryRun: true });
  expect([stale.discarded, discarded]).toEqual([2, depth]);
  expect(await tenant.api.mqsc.run.mutate({ script, preview })).toMatchObject({ failed: 0, discarded: depth });
});

test("the command line prints the new plan in place of applying a stale one", async () => {
  const tenant = await furnished();
  const previewIn = ({ stdout }: { stdout: string }): string => /--preview \S+/.exec(stdout)?.[0] ?? "";
  const first = await signalbox(tenant, "diff - --prune", PRUNE_ALL.file);
  await tenant.queue("NEW");

  const refused = await signalbox(tenant, `apply - --prune --purge ${previewIn(first)}`, PRUNE_ALL.file);

  expect(refused).toMatchObject({
    stdout: expect.stringContaining("- queue NEW"),
    stderr: expect.stringContaining("nothing was changed"),
  });
  expect(refused.code).not.toBe(0);
  expect((await signalbox(tenant, `apply - --prune --purge ${previewIn(refused)}`, PRUNE_ALL.file)).stdout).toContain(
    "deleted 2",
  );
});

test("a plan warns of names that lead nowhere, with their lines and near names", async () => {
  const tenant = await furnished();
  const file = `version: 1
rules:
  - name: copy
    action: { type: forward, queues: [archive, archiv] }
queues:
  - name: archive
    backoutQueue: OLD
triggers: [{ name: t, queue: archive, rules: [copy] }]`;

  const { warnings } = await tenant.api.configuration.diff.mutate({ file });

  expect(warnings).toMatchObject([{ line: 4, name: "copy", message: expect.stringContaining('mean "archive"') }]);
  const { stdout } = await signalbox(tenant, "diff - --prune", file);
  expect(stdout).toMatch(/Warning: line 7, queue archive: backoutQueue: .*"OLD"/);
});

test("each error about a secret says where its value goes", async () => {
  const tenant = await furnished();
  const diff = (auth: string, host = "a", env = {}) =>
    tenant.api.configuration.import.mutate({
      file: `version: 1\nendpoints: [{name: e, url: "https://${host}.invalid", auth: {type: bearer${auth}}}]`,
      env,
    });
  const where = "Give its value under Secrets on the Import page, or in the command's environment.";

  for (const auth of ["", ", token: written", ", token: {env: TOKEN}"]) await expect(diff(auth)).rejects.toThrow(where);
  await diff(", token: {env: TOKEN}", "a", { TOKEN: "given" });
  await expect(diff(", token: {env: TOKEN}", "b")).rejects.toThrow(`TOKEN is not set. ${where}`);
});
