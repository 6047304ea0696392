import { defineConfig } from "cypress";
import { receiverTasks } from "./support/receiver.ts";
import { runSignalbox, type SignalboxCall } from "./support/run-signalbox.ts";

const QUIET_BROWSER = ["--disable-background-networking", "--disable-component-update", "--disable-quic"];

export default defineConfig({
  viewportWidth: 1280,
  viewportHeight: 800,
  // Only a failing test meets this: commands wait for what the page shows.
  defaultCommandTimeout: 30_000,
  fixturesFolder: false,
  screenshotsFolder: "screenshots",
  downloadsFolder: "downloads",
  e2e: {
    specPattern: "**/*.cy.ts",
    supportFile: "support/e2e.ts",
    setupNodeEvents(on, config) {
      on("task", { ...receiverTasks, signalbox: (call: SignalboxCall) => runSignalbox(call, config) });
      on("before:browser:launch", (browser, options) => {
        if (browser.family === "chromium" && browser.name !== "electron") options.args.push(...QUIET_BROWSER);
        return options;
      });
    },
  },
});
