import { spawn } from "node:child_process";
import { once } from "node:events";
import path from "node:path";
import { root } from "../step.js";
import { withTemporaryDirectory } from "./with-temporary-directory.js";

const HUNG_MS = 120_000;

/** @typedef {{url: string, setupLink: string, dataDirectory: string}} TestServer */

/**
 * Runs `work` against a new installation, started as a user starts it.
 * @template T @param {(server: TestServer) => Promise<T>} work @returns {Promise<T>}
 */
export function withTestServer(work) {
  return withTemporaryDirectory(async (dataDirectory) => {
    // A developer's own database and settings must never be what the tests run on.
    for (const name of Object.keys(process.env)) {
      if (/^(DATABASE_URL|SIGNALBOX_(?!CACHE_DIR|POSTGRES_BIN).*)$/.test(name)) delete process.env[name];
    }
    Object.assign(process.env, {
      SIGNALBOX_ALLOW_NETWORKS: "127.0.0.0/8",
      SIGNALBOX_ALLOW_CUSTOMER_NETWORKS: "127.0.0.0/8",
      SIGNALBOX_SKIP_SETUP: "1",
    });
    // Loaded only now, because this file is first read by a Node.js that may be too old for TypeScript.
    const { freePort } = await import("../../test/free-port.ts");
    const args = ["start", "--port", String(await freePort()), "--data-dir", dataDirectory];
    const server = spawn(process.execPath, [path.join(root, "bin", "signalbox.js"), ...args]);
    const closed = once(server, "close");
    try {
      return await work({ ...(await untilReady(server)), dataDirectory });
    } finally {
      server.kill();
      await closed;
    }
  });
}

/** @param {import("node:child_process").ChildProcessWithoutNullStreams} server @returns {Promise<Omit<TestServer, "dataDirectory">>} */
function untilReady(server) {
  return new Promise((resolve, reject) => {
    let output = "";
    /** @param {string} text @returns {void} */
    const read = (text) => {
      process.stderr.write(text);
      output += text;
      const url = /Signalbox is ready at (\S+)\s/.exec(output)?.[1];
      const setupLink = /(http\S+\/setup\?token=\S+)\s/.exec(output)?.[1];
      if (url && setupLink) resolve({ url, setupLink });
    };
    for (const stream of [server.stdout, server.stderr]) stream.setEncoding("utf8").on("data", read);
    setTimeout(() => reject(new Error("The server did not print its address and set-up link.")), HUNG_MS).unref();
    server.on("close", () => reject(new Error("The server stopped before it was ready.")));
  });
}
