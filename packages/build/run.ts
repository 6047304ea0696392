// Usage: node packages/build/run.ts client|cli DIRECTORY
import { resolve } from "node:path";

const [name, directory] = process.argv.slice(2);
if (name === "client" && directory) await (await import("./build-client.ts")).buildClient(resolve(directory));
else if (name === "cli" && directory) await (await import("./build-cli.ts")).buildCli(resolve(directory));
else throw new Error("Give the package, client or cli, and the directory to build it in.");
