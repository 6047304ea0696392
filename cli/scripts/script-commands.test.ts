import { expect, test, vi } from "vitest";
import { namedVariables } from "../../common/named-variables.ts";
import { signalbox } from "../../test/command-line.ts";
import { createWorld } from "../../test/world.ts";

test("mqsc exits with 0, 10 or 20", async () => {
  await using world = await createWorld();
  const script = Buffer.from("\ufeffDEF QL(A) DESCR('é')\r\nDIS QL(A) DESCR\r\nSET AUTHREC PROFILE(A)\r\n", "utf16le");
  const { code, stdout } = await signalbox(world, "mqsc EDGE", script);
  expect(code).toBe(0);
  expect(stdout).toContain("QUEUE(A) TYPE(QLOCAL) DESCR(é)");
  expect(stdout).toContain("3 commands on EDGE: 2 succeeded, 0 failed, 1 skipped.");

  expect(await signalbox(world, "mqsc EDGE", script)).toMatchObject({
    code: 10,
    stdout: expect.stringContaining('Line 1: DEFINE QLOCAL(A): FAILED. "A" exists.'),
  });
  expect((await signalbox(world, "mqsc EDGE absent.mqsc")).code).toBe(20);
  expect((await signalbox(world, "mqsc")).code).toBe(20);
});

test("what export prints, apply takes, with secrets from the command's environment", async () => {
  await using world = await createWorld();
  await world.api.endpoints.put.mutate({
    name: "shop",
    url: "https://a.invalid",
    auth: { type: "bearer", token: "t" },
  });
  const other = await world.addTenant("other");
  const { stdout: file } = await signalbox(world, "export");
  vi.stubEnv("SIGNALBOX_ENDPOINT_SHOP_TOKEN", "another");

  expect(await signalbox(other, "diff - --exit-code", file)).toMatchObject({
    code: 5,
    stdout: expect.stringContaining("+ endpoint shop"),
  });
  expect((await signalbox(other, "apply -", file)).code).toBe(0);
  expect((await other.api.configuration.export.query({})).file).toBe(file);
});

test("only the variables that a file names are sent", () => {
  const file = 'secret: { env: A }\ntoken:\n  "env": "B"\n# env: C\nsecret: { env: UNSET }';
  expect(namedVariables(file, { A: "a", B: "b", C: "c", D: "d" })).toEqual({ A: "a", B: "b" });
});
