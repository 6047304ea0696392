import { createHmac, createSecretKey } from "node:crypto";
import { Pool } from "undici";
import { type Message, WEBHOOK_CONNECTIONS } from "./peer.ts";

export type Call = (message: Message, more?: Record<string, string>) => Promise<void>;

/** Standard Webhooks calls by `dispatch` on pooled connections, as Signalbox makes them. */
export function signedWebhooks(urls: string[], secret: string): Call {
  const pools = urls.map((url) => new Pool(url, { connections: WEBHOOK_CONNECTIONS, allowH2: false }));
  const key = createSecretKey(secret, "base64");

  return ({ id, body, to = 0 }, more) => {
    const timestamp = String(Math.floor(Date.now() / 1000));
    const headers = {
      "content-type": "application/json",
      "webhook-id": id,
      "webhook-timestamp": timestamp,
      "webhook-signature": `v1,${createHmac("sha256", key).update(`${id}.${timestamp}.`).update(body).digest("base64")}`,
      ...more,
    };
    const { promise, resolve, reject } = Promise.withResolvers<void>();
    (pools[to] as Pool).dispatch(
      { method: "POST", path: "/", headers, body },
      {
        onRequestStart: () => {},
        onResponseStart: (_controller, status) => status < 300 || reject(new Error(`The receiver answered ${status}.`)),
        onResponseData: () => {},
        onResponseEnd: () => resolve(),
        onResponseError: (_controller, error) => reject(error),
      },
    );
    return promise;
  };
}
