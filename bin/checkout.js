import { createHash } from "node:crypto";
import { cpSync, existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import path from "node:path";
import { root, step, tool } from "./step.js";
import { withLock } from "./with-lock.js";

/** The package has compiled code in place of the sources. */
export const isCheckout = existsSync(path.join(root, "server"));

const LOCK = path.join(root, ".setup.lock");
const PRISMA_INPUTS = ["prisma", "prisma.config.ts", "package-lock.json"];
const DASHBOARD_INPUTS = [
  "app",
  "common",
  "components",
  "client",
  "public",
  "next.config.ts",
  "postcss.config.mjs",
  "package-lock.json",
];

/** Does whatever is missing or stale. @param {{dashboard: boolean}} needs @returns {Promise<void>} */
export async function setUpCheckout({ dashboard }) {
  await installPackages(".");
  await build("server/platform/generated", PRISMA_INPUTS, () =>
    step("Generating the database client", tool("prisma"), ["generate"]),
  );
  if (dashboard) await build(".next", DASHBOARD_INPUTS, buildDashboard);
}

/** Makes .next/standalone, from which a checkout and the package both serve the dashboard. @returns {Promise<void>} */
async function buildDashboard() {
  const env = { NODE_ENV: "production" };
  await step("Building the dashboard (about a minute, once)", tool("next"), ["build"], { env });
  // Next.js leaves the browser's files out, since some sites serve them from elsewhere.
  cpSync(path.join(root, ".next/static"), path.join(root, ".next/standalone/.next/static"), { recursive: true });
}

/** Brings a folder's node_modules up to its lockfile. @param {string} folder @param {string[]} [flags] @returns {Promise<void>} */
export function installPackages(folder, flags = []) {
  const cwd = path.join(root, folder);
  return unless(
    () => hasLockedPackages(cwd),
    () => {
      // "npm ci" empties node_modules first, under any server that runs from it.
      const command = existsSync(path.join(cwd, "node_modules")) ? ["install", "--no-save"] : ["ci"];
      const title = `Installing packages${folder === "." ? "" : ` in ${folder}/`}`;
      return step(title, "npm", [...command, "--include=dev", "--global=false", "--prefix", cwd, ...flags], { cwd });
    },
  );
}

/** npm writes node_modules/.package-lock.json last, so an interrupted install does not pass. @param {string} folder @returns {boolean} */
function hasLockedPackages(folder) {
  const installed = readPackages(path.join(folder, "node_modules", ".package-lock.json"));
  return Object.entries(readPackages(path.join(folder, "package-lock.json"))).every(
    ([name, { version, optional }]) =>
      name === "" || (installed[name] ? installed[name].version === version : optional),
  );
}

/** @param {string} lockfile @returns {Record<string, {version?: string, optional?: boolean}>} */
function readPackages(lockfile) {
  return existsSync(lockfile) ? JSON.parse(readFileSync(lockfile, "utf8")).packages : {};
}

/**
 * Makes a folder unless it was made from these very inputs. The stamp lives inside it, so they are deleted together.
 * @param {string} output @param {string[]} inputs @param {() => Promise<void>} make @returns {Promise<void>}
 */
function build(output, inputs, make) {
  const stamp = path.join(root, output, ".inputs");
  const hash = hashFiles(inputs);
  return unless(
    () => existsSync(stamp) && readFileSync(stamp, "utf8") === hash,
    () => make().then(() => writeFileSync(stamp, hash)),
  );
}

/** @param {() => boolean} isDone @param {() => Promise<void>} work @returns {Promise<void>} */
async function unless(isDone, work) {
  if (process.env.SIGNALBOX_SKIP_SETUP === "1" || isDone()) return;
  await withLock(LOCK, async () => (isDone() ? undefined : work()));
}

/** @param {string[]} inputs @returns {string} */
function hashFiles(inputs) {
  const hash = createHash("sha256");
  for (const file of inputs.flatMap(listFiles)) hash.update(`${file}\0`).update(readFileSync(path.join(root, file)));
  return hash.digest("hex");
}

/** @param {string} input @returns {string[]} */
function listFiles(input) {
  const stats = statSync(path.join(root, input), { throwIfNoEntry: false });
  if (!stats || input.endsWith(".test.ts")) return [];
  if (!stats.isDirectory()) return [input];
  return readdirSync(path.join(root, input))
    .sort()
    .flatMap((name) => listFiles(path.join(input, name)));
}
