import { deriveKey } from "../secrets.ts";
import type { OutboundResponse } from "./exchange.ts";

/**
 * Where the demo's customers have their endpoints. A call to it opens no socket and stores nothing, so no network need
 * be opened to customers. The name comes from the installation's secret: every process knows it, and only the demo
 * shows it.
 */
export function demoHost(secret: string): string {
  return `shops-${deriveKey(secret, "demo site").toString("hex", 0, 6)}.invalid`;
}

export function answerOfDemoSite(path: string): OutboundResponse {
  const found = path.endsWith("/webhooks");
  const answer = found ? { received: true } : { error: "There is no such page. The right URL ends in /webhooks." };
  return {
    kind: "response",
    status: found ? 200 : 404,
    headers: { "content-type": "application/json" },
    body: Buffer.from(JSON.stringify(answer)),
    truncated: false,
  };
}
