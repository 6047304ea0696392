import type { Ledger } from "../../engine/commit/ledger.ts";
import { type QueueKey, query } from "../../engine/commit/query.ts";
import { type Message, MessageId, publicId } from "../../engine/messages/message.ts";
import type { RouteStep } from "../../engine/messages/route-steps.ts";
import type { Vault } from "../../platform/secrets.ts";
import { AcknowledgementBody } from "../acknowledgements/acknowledge.ts";
import { ReportBody } from "./reports.ts";

/**
 * A message that is traced, or is to be acknowledged, takes a sealed ticket when it leaves a tenant. Its reports bring it back.
 * Only those whom the message reached have it, whichever channels the report returns by.
 */
interface Ticket extends QueueKey {
  messageId: string;
  originId: string;
}

export function issueTicket(vault: Vault, { tenantId, queueId }: QueueKey, { id, properties }: Message): string {
  return vault.seal({ tenantId, queueId, messageId: id, originId: properties.originId ?? id } satisfies Ticket);
}

/** Other installations' tickets do not open here. */
function openTicket(vault: Vault, sealed: string): Partial<Ticket> | undefined {
  try {
    return vault.open<Partial<Ticket>>(sealed);
  } catch {
    return undefined;
  }
}

/**
 * A report from another tenant, which is not yet trusted, with those of its tickets that this tenant issued for the
 * message that it names.
 */
export interface Claim {
  report: ReportBody | AcknowledgementBody;
  tickets: Ticket[];
}

/** A real report has under 2 KiB. Parsing megabytes of another tenant's JSON would hold up the event loop. */
const MAX_REPORT_BYTES = 64 * 1024;

/** Undefined if the message's body is not a report. */
export function readClaim(vault: Vault, tenantId: number, { body, properties }: Message): Claim | undefined {
  if (body.length > MAX_REPORT_BYTES) return undefined;
  let report: Claim["report"];
  try {
    report = (properties.acknowledgement ? AcknowledgementBody : ReportBody).parse(JSON.parse(body.toString()));
  } catch {
    return undefined;
  }
  const tickets = (properties.tickets ?? [])
    .map((sealed) => openTicket(vault, sealed))
    .filter((it): it is Ticket => it?.tenantId === tenantId && publicId(it.originId ?? "") === report.messageId);
  return { report, tickets };
}

const messageById = query<QueueKey & { id: string }, { found: true }>(
  "message-exists",
  { id: "text" },
  "select true as found from message m where m.tenant_id = k.tenant_id and m.id = k.id::uuid limit 1",
);

function exists(ledger: Ledger, { tenantId, queueId }: QueueKey, id: string): boolean {
  return Boolean(ledger.read(messageById, { tenantId, queueId, id })?.length);
}

/** A report about some other tenant's message is no forgery: one tenant may collect the reports of many. */
export function isForged(ledger: Ledger, receiver: QueueKey, { report, tickets }: Claim): boolean {
  return tickets.length === 0 && exists(ledger, receiver, MessageId.parse(report.messageId));
}

function stepOf(child: string, report: Claim["report"]): RouteStep | undefined {
  if ("acknowledgement" in report) {
    const { acknowledgement: kind, reason, manager } = report;
    return { type: "reported", child, outcome: { kind, reason }, from: manager };
  }
  const { event, manager, nextHop, hops, targetQueue, time, outcome, conflictsWith } = report;
  const sighting = { event, manager, nextManager: nextHop, hops, targetQueue, at: Date.parse(time), outcome };
  return conflictsWith ? undefined : { type: "reportReceived", child, sighting };
}

/** Writes what a report says into its message's own history, where it outlives the report. */
export function recordFarReport(ledger: Ledger, receiver: QueueKey, child: string, { report, tickets }: Claim): void {
  const step = stepOf(child, report);
  for (const ticket of tickets) if (step && exists(ledger, receiver, ticket.messageId)) ledger.record(ticket, step);
}
