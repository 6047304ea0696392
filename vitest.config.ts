import { defineConfig } from "vitest/config";
import { SlowFilesFirst } from "./test/slow-files-first.ts";

export default defineConfig({
  test: {
    include: ["{server,client,cli,common,components,bin,packages,test}/**/*.test.ts"],
    // Release 0.1.0 could not run in the awkward set-up, so there is no such database of its to upgrade.
    exclude: ["**/node_modules/**", ...(process.env.SIGNALBOX_TEST_AWKWARD ? ["test/upgrade/**"] : [])],
    globalSetup: "test/global-setup.ts",
    // Loading and warming up the server anew for each file would take a third of the run.
    isolate: false,
    fsModuleCache: true,
    setupFiles: "test/leave-no-stubs.ts",
    // The servers that tests start are the same on a machine with many cores.
    env: { SIGNALBOX_PROCESSES: "1" },
    // The default leaves a core free, and on two cores that runs one file at a time, though tests mostly wait.
    maxWorkers: "100%",
    sequence: { sequencer: SlowFilesFirst },
    // The summary redraws the terminal's last lines, where the browser tests print too.
    reporters: [["default", { summary: false }]],
    // Only a hung test meets these: tests wait for events, and none measures time.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 60_000 } },
  },
});
