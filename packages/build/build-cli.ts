import { join } from "node:path";
import type { Plugin } from "rolldown";
import { ownDocument } from "../../cli/objects/own-document.ts";
import { bundle, root, writeLicenses } from "./bundle.ts";
import { checkOnNode20 } from "./check-on-node-20.ts";

/** Help for objects comes from the server's routers, which this package lacks, so it carries what they gave. */
const readyMadeDocument: Plugin = {
  name: "ready-made-document",
  load: (id) =>
    id === join(root, "cli/objects/own-document.ts")
      ? `export const ownDocument = () => JSON.parse(${JSON.stringify(JSON.stringify(ownDocument()))});`
      : null,
};

/** Each `await import()` becomes a file of its own, so a command loads only what it uses. */
export async function buildCli(directory: string): Promise<void> {
  const files = await bundle({
    entry: "cli/signalbox.ts",
    platform: "node",
    substitutes: { "cli/server-commands.ts": "cli/without-server.ts" },
    plugins: [readyMadeDocument],
    outputs: [{ dir: directory, cleanDir: true, postBanner: ({ isEntry }) => (isEntry ? "#!/usr/bin/env node" : "") }],
  });
  checkOnNode20(files);
  writeLicenses(files, directory);
}
