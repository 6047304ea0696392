#!/usr/bin/env node
import { isCheckout, setUpCheckout } from "./checkout.js";
import { launch } from "./launch.js";

await launch(async () => {
  const args = process.argv.slice(2);
  const servesDashboard = args[0] === "start" && !args.includes("--help") && !args.includes("-h");
  if (isCheckout) await setUpCheckout({ dashboard: servesDashboard });
  await import(new URL(isCheckout ? "../cli/signalbox.ts" : "../dist/cli/signalbox.js", import.meta.url).href);
});
