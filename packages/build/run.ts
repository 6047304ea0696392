// Usage: node packages/build/run.ts client|cli|licenses DIRECTORY
import { resolve } from "node:path";

const [name, directory] = process.argv.slice(2);
if (name === "client" && directory) await (await import("./build-client.ts")).buildClient(resolve(directory));
else if (name === "cli" && directory) await (await import("./build-cli.ts")).buildCli(resolve(directory));
else if (name === "licenses" && directory)
  (await import("./dashboard-licenses.ts")).writeDashboardLicenses(resolve(directory));
else throw new Error("Give what to build (client, cli or licenses), and the directory to build it in.");
