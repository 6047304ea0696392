import { spawn } from "node:child_process";
import path from "node:path";
import { progress } from "./step.js";
import { provideCondaPackage } from "./tool-cache.js";

/** The first with "await using". */
const NODE_MAJOR = 24;
/** One Ctrl-C arrives twice, from the terminal and from npm. A person's second press comes later than this. */
const ECHO_MS = 500;
const PARENT_CHECK_MS = 100;

/**
 * Runs `main` under a Node.js that is new enough: in this process if possible, otherwise in a second one that
 * lives and dies with this one. A failure is reported in one line.
 * @param {() => Promise<void>} main @returns {Promise<void>}
 */
export async function launch(main) {
  const { SIGNALBOX_RELAUNCHED: relaunched, npm_lifecycle_script: script } = process.env;
  const isChildOfNpm = script?.startsWith("exec node bin/") === true;
  // Both describe this process only, not the ones it starts.
  delete process.env.SIGNALBOX_RELAUNCHED;
  delete process.env.npm_lifecycle_script;
  try {
    if (relaunched) dieWithLauncher();
    else if (Number.parseInt(process.versions.node, 10) < NODE_MAJOR)
      return relaunch(await provideNode(), isChildOfNpm);
    else if (isChildOfNpm) return relaunch(process.execPath, true);
    await main();
  } catch (error) {
    console.error(error instanceof Error ? error.message : error);
    process.exit(1);
  }
}

/** @returns {Promise<string>} */
async function provideNode() {
  const directory = await provideCondaPackage("nodejs", NODE_MAJOR, progress);
  if (!directory) {
    throw new Error(
      `Signalbox needs Node.js 24, and this is ${process.versions.node}: run "nvm install 24" or "brew install node@24", or install micromamba and Signalbox will fetch its own.`,
    );
  }
  process.env.PATH = `${directory}${path.delimiter}${process.env.PATH}`;
  return path.join(directory, "node");
}

/** @param {string} node @param {boolean} isChildOfNpm @returns {void} */
function relaunch(node, isChildOfNpm) {
  // Before the child exists, or a signal could end this process and never reach it.
  let lastSignalAt = Number.NEGATIVE_INFINITY;
  for (const signal of /** @type {const} */ (["SIGINT", "SIGTERM", "SIGHUP"])) {
    process.on(signal, () => {
      if (performance.now() - lastSignalAt < ECHO_MS) return;
      lastSignalAt = performance.now();
      child.kill(signal);
    });
  }
  // In a process group of its own, the child gets each signal from here alone.
  const child = spawn(node, process.argv.slice(1), {
    detached: true,
    stdio: ["inherit", "inherit", "inherit", "ipc"],
    env: { ...process.env, SIGNALBOX_RELAUNCHED: "1" },
  });
  if (isChildOfNpm) {
    const npm = process.ppid;
    setInterval(() => process.ppid === npm || process.exit(1), PARENT_CHECK_MS);
  }
  child.on("exit", (code, signal) => {
    if (!signal) process.exit(code);
    // It had no chance to stop what it started, such as a build.
    killGroup(Number(child.pid), "SIGTERM");
    process.removeAllListeners(signal).kill(process.pid, signal);
  });
}

/** The channel closes however the launcher ends, `kill -9` included. @returns {void} */
function dieWithLauncher() {
  const die = () => killGroup(process.pid, "SIGKILL");
  if (!process.connected) die();
  process.on("disconnect", die).channel?.unref();
}

/** @param {number} leader @param {NodeJS.Signals} signal @returns {void} */
function killGroup(leader, signal) {
  try {
    process.kill(-leader, signal);
  } catch {
    // The group is empty.
  }
}
