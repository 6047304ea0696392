import type { Delivery } from "./portal-data.ts";

/** What came of one call: an HTTP status, or the reason why there was none. */
export interface Result {
  status?: number | null;
  cause?: string | null;
}

export interface Explanation {
  /** Fits a table's cell. */
  short: string;
  happened: string;
  advice: string;
}

type Row = [short: string, happened: string, advice: string];

const CHECK_SERVER = "Check that your server is running, and that the URL's host and port are right.";

const CAUSES: Record<string, Row> = {
  dns: ["Host not found", "The host name in the URL could not be found.", "Check its spelling and its DNS records."],
  refused: ["Connection refused", "Your server refused the connection.", CHECK_SERVER],
  unreachable: ["Unreachable", "Your server could not be reached.", CHECK_SERVER],
  blocked: [
    "Private address",
    "The URL leads to a private address.",
    "Use one that can be reached from the internet. For local development, use a tunnel.",
  ],
  tls: [
    "TLS error",
    "A secure connection to your server could not be made.",
    "Check that its certificate is valid, is for this host name, and is sent with its whole chain.",
  ],
  token: [
    "No access token",
    "The token server that was set up for this endpoint gave no access token.",
    "Check that it is running, and still knows the client. If the client's secret has changed, tell support.",
  ],
  certificate: ["Certificate expired", "The sender's client certificate has expired.", "Ask support to renew it."],
  timeout: [
    "Timed out",
    "Your server did not answer in time, though it may have handled the event.",
    "Answer with 200 at once, and do slow work afterwards.",
  ],
  reset: [
    "Connection closed",
    "The connection was closed before an answer came.",
    "Look for a crash or a restart in your server's logs, and check any proxy in front of it.",
  ],
};

/** Of a batch whose answer had a status of success. */
const BATCH_CAUSES: Record<string, Row> = {
  item: ["Named as failed", "Your server's answer named this event as failed.", "Look for the error in its logs."],
  reply: [
    "Unreadable answer",
    "It could not be told from your server's answer which events had failed.",
    "Keep the answer short, and list in batchItemFailures only the ids of that request's items.",
  ],
};

const NOT_HTTP: Row = [
  "Invalid answer",
  "Your server's answer was not valid HTTP.",
  "Check the port, and whether the URL should begin with https or http.",
];

const STATUSES: [statuses: RegExp, meaning: string, advice: string][] = [
  [/^3/, "a redirect, which is not followed", "Change the URL to the address that it redirects to."],
  [
    /^40[13]/,
    "so it did not let the request in",
    "Check that it has the current signing secret, and asks for no login.",
  ],
  [/^404/, "so nothing is at this path", "Check the URL for a mistake."],
  [
    /^405/,
    "so it does not take the request's method there",
    "Let the route accept that method, which is usually POST.",
  ],
  [/^410/, "which means that the endpoint is gone for good", "Correct the URL, or delete the endpoint."],
  [/^413/, "so the event is too large for it", "Raise its limit on the size of a request."],
  [/^429/, "so it is getting more requests than it allows", "Raise its rate limit for this path."],
  [/^4/, "so it rejected the event", "Its response may say why. Check that it verifies the signature on the raw body."],
  [/^50[234]/, "so it is down or overloaded", "Check that the application behind your proxy is running."],
  [/^/, "so it failed while handling the event", "Look for the error in its logs."],
];

export function explainFailure({ status, cause }: Result): Explanation {
  const [, meaning, advice = ""] = STATUSES.find(([statuses]) => statuses.test(`${status}`)) ?? [];
  const row: Row = status
    ? (BATCH_CAUSES[cause ?? ""] ?? [`HTTP ${status}`, `Your server answered ${status}, ${meaning}.`, advice])
    : (CAUSES[cause ?? ""] ?? NOT_HTTP);
  return { short: row[0], happened: row[1], advice: row[2] };
}

const WAITS: Record<NonNullable<Delivery["waitsFor"]>, string> = {
  paused: "It will be sent when the endpoint is resumed.",
  breaker: "Your server keeps failing, so events are held back. They are sent as soon as it answers again.",
  limit: "It is waiting its turn, so that your server is not sent too much at once.",
  batch: "It is waiting for other events, to be sent with them in one request.",
  earlier: "It must arrive in order, and is waiting for an earlier event to be delivered.",
};

const ENDINGS: Record<string, string> = {
  retriesExhausted: "Every attempt failed, and it will not be tried again by itself.",
  expired: "It could not be delivered before it expired.",
  erased: "The sender erased it.",
  unwanted: "The endpoint does not listen for this event.",
};

/** Where a delivery stands, if its attempts do not say it all. */
export function explainStanding({ status, waitsFor, reason }: Delivery): string | undefined {
  if (status === "delivered") return undefined;
  if (status === "failed")
    return ENDINGS[reason ?? ""] ?? "It could not be delivered, and will not be tried again by itself.";
  if (status === "discarded") return ENDINGS[reason ?? ""] ?? "The sender withdrew it.";
  if (waitsFor) return WAITS[waitsFor];
  return status === "waiting" ? "It is about to be sent." : undefined;
}
