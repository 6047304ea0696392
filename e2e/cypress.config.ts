import { defineConfig } from "cypress";
import { createTeam } from "./support/create-team.ts";
import { startProvider } from "./support/identity-provider.ts";
import { receiverTasks } from "./support/receiver.ts";
import { runSignalbox, type SignalboxCall } from "./support/run-signalbox.ts";
import { UNPROXIED_HOST } from "./support/unproxied-host.ts";

const QUIET_BROWSER = ["--disable-background-networking", "--disable-component-update", "--disable-quic"];
/** It replaces Cypress's own list, whose one rule sends loopback through the proxy too. */
const PROXY_BYPASS = `--proxy-bypass-list=<-loopback>;${UNPROXIED_HOST}`;

export default defineConfig({
  viewportWidth: 1280,
  viewportHeight: 800,
  // Only a failing test meets this: commands wait for what the page shows.
  defaultCommandTimeout: 30_000,
  // Cypress would search every script for code that breaks out of frames, and the dashboard has none.
  modifyObstructiveCode: false,
  fixturesFolder: false,
  screenshotsFolder: "screenshots",
  downloadsFolder: "downloads",
  e2e: {
    specPattern: "*.cy.ts",
    supportFile: "support/e2e.ts",
    setupNodeEvents(on, config) {
      on("task", {
        ...receiverTasks,
        signalbox: (call: SignalboxCall) => runSignalbox(call, config),
        startProvider: (redirectUri: string) => startProvider(redirectUri, config),
        createTeam: (tenant: string) => createTeam(tenant, config),
      });
      on("before:browser:launch", (browser, options) => {
        if (browser.family === "chromium" && browser.name !== "electron")
          options.args.push(...QUIET_BROWSER, PROXY_BYPASS);
        return options;
      });
    },
  },
});
