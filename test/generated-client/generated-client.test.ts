import { execFile } from "node:child_process";
import { copyFile, mkdtempDisposable, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { createWorld } from "../world.ts";

const TSC_FLAGS = "--strict --noEmit --skipLibCheck --allowImportingTsExtensions --module nodenext --types node";

test("a client that Orval generates from the document compiles, and puts, receives and acknowledges", async () => {
  await using world = await createWorld();
  await using folder = await mkdtempDisposable(join(tmpdir(), "signalbox-generated-"));
  const write = (name: string, text: string) => writeFile(join(folder.path, name), text);
  const run = (program: string, ...args: string[]) =>
    promisify(execFile)(process.execPath, [program, ...args], { cwd: folder.path }).catch((error) => {
      throw new Error(`${program} failed:\n${error.stdout}${error.stderr}`);
    });
  const output = { target: "signalbox.ts", client: "fetch", baseUrl: world.url, urlEncodeParameters: true };
  await write("package.json", '{"type":"module"}');
  await write("openapi.json", JSON.stringify((await world.rest("GET", "/v1/openapi.json")).body));
  await write("orval.config.js", `export default ${JSON.stringify({ api: { input: "./openapi.json", output } })}`);
  await copyFile(join(import.meta.dirname, "program.ts"), join(folder.path, "program.ts"));

  const generated = await run(resolve("node_modules/.bin/orval"));
  expect(generated.stdout + generated.stderr).not.toMatch(/warn|⚠/i);
  const typeRoots = ["--typeRoots", resolve("node_modules/@types")];
  await run(resolve("node_modules/.bin/tsc"), ...TSC_FLAGS.split(" "), ...typeRoots, "program.ts");
  const seen = JSON.parse((await run("program.ts", world.token)).stdout);

  expect(seen).toMatchObject({
    messages: [{ id: seen.id, label: "order.placed", contentType: "image/png", bodyBase64: "/wAB" }],
    acked: { count: 1 },
    forwardsTo: ["shop/orders"],
    refusal: "not_found",
  });
  expect(await world.api.queues.get.query({ name: "shop/orders" })).toMatchObject({ order: "fifo", depth: 0 });
});
