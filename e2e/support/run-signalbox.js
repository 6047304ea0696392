import { execFile } from "node:child_process";
import { join } from "node:path";
/** Runs the signalbox command against the server under test, and its data directory. */
export function runSignalbox(call, config) {
    const launcher = join(config.projectRoot, "..", "bin", "signalbox.js");
    const env = {
        ...process.env,
        // Cypress sets this to load its own configuration.
        NODE_OPTIONS: "",
        SIGNALBOX_URL: config.baseUrl ?? undefined,
        SIGNALBOX_DATA_DIR: config.env.dataDirectory,
        SIGNALBOX_TOKEN: call.token,
    };
    return new Promise((resolve) => {
        const child = execFile(process.execPath, [launcher, ...call.args], { env }, (_error, stdout, stderr) => resolve({ code: child.exitCode, stdout, stderr }));
        child.stdin?.end(call.input);
    });
}
