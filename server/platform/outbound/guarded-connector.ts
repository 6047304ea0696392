import type { Socket } from "node:net";
import type { SecureContext } from "node:tls";
import { promisify } from "node:util";
import { buildConnector } from "undici";
import { mendAnswers } from "./mend-answers.ts";
import { CONNECT_TIMEOUT_MS, openConnection, type WayOut } from "./open-connection.ts";

export function guardedConnector(way: WayOut, secureContext?: SecureContext): buildConnector.connector {
  const startTls = promisify(buildConnector({ allowH2: false, timeout: CONNECT_TIMEOUT_MS, secureContext }));
  async function connect(options: buildConnector.Options): Promise<Socket> {
    const secure = options.protocol === "https:";
    const socket = await openConnection(way, options.hostname, Number(options.port) || (secure ? 443 : 80));
    return secure ? ((await startTls({ ...options, httpSocket: socket })) as Socket) : socket;
  }
  return (options, callback) => {
    connect(options).then(
      (socket) => callback(null, mendAnswers(socket)),
      (error: Error) => callback(error, null),
    );
  };
}
