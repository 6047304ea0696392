import { z } from "zod";
import type { Catalog } from "../../catalog/catalog.ts";
import { text } from "../../catalog/names.ts";
import { Refusal } from "../../platform/errors.ts";
import type { OutboundResponse } from "../../platform/outbound/exchange.ts";
import type { CallHost } from "../webhooks/call-endpoint.ts";
import { type Pairing, pairingOf } from "./credentials.ts";
import { type Channel, partnerOf } from "./find-channels.ts";
import type { Batch, Parcel, Receipt } from "./parcel.ts";
import { receiveBatch } from "./receive-batch.ts";
import { isTraced } from "./report-hop.ts";
import { issueTicket } from "./tickets.ts";
import { encodeBatch, TRANSFER_PATH, TRANSFER_TYPE, WireReceipt } from "./wire-format.ts";

const PING_TIMEOUT_MS = 15_000;
/** Enough for a full request at about 1 Mbit/s. */
const BATCH_TIMEOUT_MS = 120_000;
const MAX_ANSWER_BYTES = 16 * 1024;
const TLS_ADVICE =
  "If the receiver's certificate is a private one, start the sender's server with NODE_EXTRA_CA_CERTS.";

export interface Failure {
  kind: "failure";
  detail: string;
  /** The receiver answered, but can take no more for now. That uses up none of the channel's retries. */
  busy?: boolean;
}

export type Answer = ({ kind: "receipt" } & Receipt) | Failure;

/** Hands a batch to a sender's receiver, wherever that is. */
export type Link = (batch: Batch) => Promise<Answer>;

const Problem = z.object({ detail: text(1000), code: z.string() });

function jsonOf(body: Buffer): unknown {
  try {
    return JSON.parse(body.toString());
  } catch {
    return undefined;
  }
}

function answerOf({ status, body }: OutboundResponse): Answer {
  const json = jsonOf(body);
  const receipt = status === 200 ? WireReceipt.safeParse(json).data : undefined;
  if (receipt) return { kind: "receipt", ...receipt };
  const problem = Problem.safeParse(json).data;
  const advice =
    status === 413
      ? "Raise the request limit of the proxy before it to 32 MiB, or lower batchSize."
      : (problem?.detail ?? "Check that the URL is that of a Signalbox installation.");
  const busy = problem?.code === "rate_limited" || problem?.code === "overloaded";
  return { kind: "failure", detail: `The receiver answered ${status}. ${advice}`, busy };
}

function httpLink({ outbound, vault, catalogs }: CallHost, sender: Channel, queueId: number, pairing: Pairing): Link {
  const url = new URL(pairing.url);
  url.pathname = url.pathname.replace(/\/$/, "") + TRANSFER_PATH;
  const headers = { authorization: `Bearer ${pairing.credential}`, "content-type": TRANSFER_TYPE };
  const withTicket = (parcel: Parcel): Parcel => {
    const { message } = parcel;
    if (!isTraced(message) && !parcel.acknowledge) return parcel;
    const own = issueTicket(vault, { tenantId: sender.tenantId, queueId }, message);
    const tickets = [...(message.properties.tickets ?? []), own];
    return { ...parcel, message: { ...message, properties: { ...message.properties, tickets } } };
  };
  return async (batch) => {
    const body = encodeBatch(sender.name, { ...batch, parcels: batch.parcels.map(withTicket) });
    const timeoutMs = batch.parcels.length > 0 ? BATCH_TIMEOUT_MS : PING_TIMEOUT_MS;
    const owner = catalogs.cached(sender.tenantId).tenant;
    const request = { url, owner, method: "POST", headers, body, timeoutMs, maxResponseBytes: MAX_ANSWER_BYTES };
    const result = await outbound.request(request);
    if (result.kind !== "failed") return answerOf(result);
    return { kind: "failure", detail: result.cause === "tls" ? `${result.detail} ${TLS_ADVICE}` : result.detail };
  };
}

function localLink(services: CallHost, receiver: Channel): Link {
  return (batch) =>
    receiveBatch(services, receiver, batch).then(
      (receipt) => ({ kind: "receipt", ...receipt }),
      (error: unknown) => {
        if (!(error instanceof Refusal)) throw error;
        return { kind: "failure", detail: error.message };
      },
    );
}

/** Undefined while the sender is unpaired. `queueId` is the transmission queue's. */
export function linkOf(services: CallHost, catalog: Catalog, sender: Channel, queueId: number): Link | undefined {
  const pairing = pairingOf(services.vault, sender);
  if (pairing) return httpLink(services, sender, queueId, pairing);
  const partner = partnerOf(catalog, sender);
  return partner && localLink(services, partner);
}
