import { rmSync } from "node:fs";
import { join } from "node:path";
import { bundle, writeLicenses } from "./bundle.ts";
import { checkOnNode20 } from "./check-on-node-20.ts";
import { writeDeclarations } from "./write-declarations.ts";

const entry = "client/index.ts";

export async function buildClient(directory: string): Promise<void> {
  rmSync(directory, { recursive: true, force: true });
  const forNode = await bundle({
    entry,
    platform: "node",
    outputs: [
      { file: join(directory, "node.mjs"), format: "esm" },
      { file: join(directory, "node.cjs"), format: "cjs" },
    ],
  });
  const forFetch = await bundle({
    entry,
    platform: "browser",
    substitutes: { "client/connections.ts": "client/fetch/connections.ts", "common/hmac.ts": "client/fetch/hmac.ts" },
    outputs: [{ file: join(directory, "fetch.mjs"), format: "esm" }],
  });
  checkOnNode20([...forNode, ...forFetch]);
  writeDeclarations(entry, join(directory, "types"));
  writeLicenses(forFetch, directory);
}
