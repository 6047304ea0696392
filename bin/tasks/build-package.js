import { readdirSync, rmSync } from "node:fs";
import path from "node:path";
import { root, step, tool } from "../step.js";

/**
 * npm runs "prepare" to pack and to install from git, where the package must be built, and also after installing a
 * checkout's own dependencies, where it need not be.
 * @returns {boolean}
 */
export function isInstallInCheckout() {
  const { npm_command: command = "", npm_config_local_prefix: project = "" } = process.env;
  return ["ci", "install"].includes(command) && path.relative(project, root) === "";
}

/** Node does not strip types under node_modules, so the package ships JavaScript. @returns {Promise<void>} */
export async function buildPackage() {
  refuseNativeCode(path.join(root, ".next/standalone"));
  rmSync(path.join(root, "dist"), { recursive: true, force: true });
  await step("Compiling the server and the command", tool("tsc"), ["-p", "tsconfig.build.json"]);
  await buildSmallPackage("client", "dist/sdk");
  await step("Collecting the dashboard's licences", process.execPath, ["packages/build/run.ts", "licenses", "dist"]);
}

/** The package must run on other platforms than the one that packs it. @param {string} directory @returns {void} */
export function refuseNativeCode(directory) {
  const native = readdirSync(directory, { recursive: true, encoding: "utf8" }).filter((file) =>
    /\.(node|dylib|dll|so(\.\d+)*)$/.test(file),
  );
  if (native.length === 0) return;
  throw new Error(`The dashboard's build has native code. Exclude it in next.config.ts:\n${native.join("\n")}`);
}

/** @param {"client" | "cli"} name @param {string} [directory] @returns {Promise<void>} */
export function buildSmallPackage(name, directory = `packages/${name}/dist`) {
  return step(`Building signalbox-${name}`, process.execPath, ["packages/build/run.ts", name, directory]);
}
