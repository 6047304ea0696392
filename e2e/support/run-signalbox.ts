import { execFile } from "node:child_process";
import { join } from "node:path";

export type SignalboxCall = { args: string[]; token?: string; input?: string };
export type SignalboxResult = { code: number | null; stdout: string; stderr: string };

/** Leads a process to the server under test, and to its data directory. */
export function installationEnvironment(config: Cypress.PluginConfigOptions): NodeJS.ProcessEnv {
  return {
    ...process.env,
    // Cypress sets this to load its own configuration.
    NODE_OPTIONS: "",
    SIGNALBOX_URL: config.baseUrl ?? undefined,
    SIGNALBOX_DATA_DIR: config.env.dataDirectory,
  };
}

/** Runs the signalbox command against the installation under test. */
export function runSignalbox(call: SignalboxCall, config: Cypress.PluginConfigOptions): Promise<SignalboxResult> {
  const launcher = join(config.projectRoot, "..", "bin", "signalbox.js");
  const env = { ...installationEnvironment(config), SIGNALBOX_TOKEN: call.token };
  return new Promise((resolve) => {
    const child = execFile(process.execPath, [launcher, ...call.args], { env }, (_error, stdout, stderr) =>
      resolve({ code: child.exitCode, stdout, stderr }),
    );
    child.stdin?.end(call.input);
  });
}
