import { createHmac, createSecretKey } from "node:crypto";
import { Pool } from "undici";
import { type Deliver, type Message, WEBHOOK_CONNECTIONS } from "./peer.ts";

/** Standard Webhooks calls by `dispatch` on pooled connections, as Signalbox makes them. */
export function signedWebhooks(url: string, secret: string): Deliver {
  const { origin, pathname: path } = new URL(url);
  const pool = new Pool(origin, { connections: WEBHOOK_CONNECTIONS });
  const key = createSecretKey(secret, "base64");

  return ({ id, body }: Message): Promise<void> => {
    const timestamp = String(Math.floor(Date.now() / 1000));
    const headers = {
      "content-type": "application/json",
      "webhook-id": id,
      "webhook-timestamp": timestamp,
      "webhook-signature": `v1,${createHmac("sha256", key).update(`${id}.${timestamp}.`).update(body).digest("base64")}`,
    };
    const { promise, resolve, reject } = Promise.withResolvers<void>();
    pool.dispatch(
      { method: "POST", path, headers, body },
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
