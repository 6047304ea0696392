import { globSync } from "node:fs";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { isBuiltin } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { rolldown } from "rolldown";
import { expect, onTestFinished, test } from "vitest";
import { refuseNativeCode } from "../bin/tasks/build-package.js";
import manifest from "../package.json" with { type: "json" };

/** The libraries that these files load when they run, also through other files of ours. Types do not count. */
async function librariesLoadedBy(files: string[]): Promise<string[]> {
  const libraries = new Set<string>();
  await using build = await rolldown({
    input: files.map((file) => `./${file}`),
    platform: "node",
    logLevel: "silent",
    external(source) {
      if (/^[./\0]/.test(source)) return false;
      if (!isBuiltin(source)) libraries.add(source.split("/", source.startsWith("@") ? 2 : 1).join("/"));
      return true;
    },
  });
  await build.generate();
  return [...libraries].sort();
}

test("the package installs exactly the libraries that the server, the command and the examples load", async () => {
  const files = globSync(["{server,cli}/**/*.ts", "examples/*.js"], { exclude: ["**/*.test.ts"] });
  const installed = Object.keys({ ...manifest.dependencies, ...manifest.optionalDependencies });

  expect(await librariesLoadedBy(files)).toEqual(installed.sort());
});

test("a dashboard that was built with native code is not packed", async () => {
  const build = await mkdtemp(join(tmpdir(), "signalbox-test-"));
  onTestFinished(() => rm(build, { recursive: true }));
  await writeFile(join(build, "server.node.js"), "");
  expect(() => refuseNativeCode(build)).not.toThrow();

  for (const file of ["libvips.so.8.17", "sharp.node"]) await writeFile(join(build, file), "");
  expect(() => refuseNativeCode(build)).toThrow(/libvips\.so\.8\.17\nsharp\.node$/);
});
