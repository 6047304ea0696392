import { crc32 } from "node:zlib";
import { z } from "zod";
import type { Catalog } from "../../catalog/catalog.ts";
import { Address, formatAddress, Name, parseAddress } from "../../catalog/names.ts";
import { resolveName } from "../../engine/routing/resolve-name.ts";
import type { QueueName } from "../../identity/tenants/grants.ts";
import { isoTime } from "../../platform/clock.ts";
import type { Report } from "./put-report.ts";

const CONFLICT_LABEL = "Report Message Conflict";

export const ReportBody = z.object({
  event: z.enum(["sent", "received"]),
  /** Its id where it was first put. */
  messageId: z.string().regex(/^msg_[0-9a-f]{32}$/),
  source: Name,
  targetQueue: Address,
  manager: Name,
  nextHop: Name.nullable(),
  hops: z.int().min(0).max(255),
  time: z.iso.datetime(),
  outcome: z.enum(["delivered", "passedOn", "deadLettered", "discarded"]).optional(),
  /** Of a conflict report: the queue that the hop's own report went to. */
  conflictsWith: Address.optional(),
});
export type ReportBody = z.infer<typeof ReportBody>;

type HopReport = Report & { body: ReportBody };

/** Where a manager's report queue really is, so that two names for one queue are no conflict. */
function reportQueueOf(catalog: Catalog, manager: string): QueueName | undefined {
  const address = catalog.find("manager", manager)?.settings.reportQueue;
  if (!address) return undefined;
  const route = resolveName(catalog, manager, address);
  if (route.kind === "noRoute") return parseAddress(address, manager);
  return route.destination ?? { name: route.queue.name, manager };
}

/** The report queue that a traced message carries onwards: the one that it has, else this manager's. */
export function reportAddressOf(
  catalog: Catalog,
  manager: string,
  carried: QueueName | undefined,
): QueueName | undefined {
  return carried ?? reportQueueOf(catalog, manager);
}

function hex(value: number, digits: number): string {
  return value.toString(16).padStart(digits, "0").slice(-digits);
}

function labelOf({ event, messageId, source, manager, nextHop, hops, time }: ReportBody): string {
  const prefix = `${hex(crc32(source), 4)}:${messageId.slice(-8)}:${hex(hops, 2)}`.toUpperCase();
  const what = event === "sent" ? `sent from ${manager} to ${nextHop}` : `received by ${manager}`;
  // Two names of full length are more than a label holds. The body has them whole.
  return `${prefix} ${what.slice(0, 200)} at ${time}`;
}

/** The reports that a manager makes when a traced message leaves it or arrives at it. */
export function reportsOfHop(
  catalog: Catalog,
  carried: QueueName | undefined,
  { at, ...hop }: Omit<ReportBody, "time"> & { at: number },
): HopReport[] {
  const own = reportQueueOf(catalog, hop.manager);
  const to = carried ?? own;
  if (!to || !catalog.find("manager", hop.manager)?.settings.tracking) return [];
  const body = { ...hop, time: isoTime(at) };
  const report = { to, label: labelOf(body), body };
  if (!own || formatAddress(own) === formatAddress(to)) return [report];
  return [report, { to: own, label: CONFLICT_LABEL, body: { ...body, conflictsWith: formatAddress(to) } }];
}
