import { setTimeout } from "node:timers/promises";
import type { Outputs } from "../../client/index.ts";
import { counted } from "../../common/counted.ts";
import { connect } from "../connect.ts";
import { oneLine, printJson, printText } from "../output/print.ts";
import { Progress } from "../output/progress.ts";
import { formatTable } from "../output/table.ts";

type Timeline = Outputs["tracing"]["timeline"];

const POLL_MS = 200;

function formatRoute({ route }: Timeline): string {
  const rows = route.map(({ hop, from, to, sentAt, receivedAt, leftAt, status, onward }) => [
    hop,
    from,
    to,
    sentAt,
    receivedAt,
    leftAt,
    onward === "waiting" ? onward : status,
  ]);
  return formatTable([["HOP", "FROM", "TO", "SENT", "RECEIVED", "SENT ON", "STATUS"], ...rows]);
}

type Fix = Timeline["causes"][number]["fixes"][number];

function placeOf({
  queue,
  manager,
  subscription,
}: {
  queue: string;
  manager: string;
  subscription?: string | null;
}): string {
  return `${queue}@${manager}${subscription ? ` for ${subscription}` : ""}`;
}

/** The copies whose events the timeline leaves out. */
function formatCopies({ messageId, subscriptions }: Timeline["copies"][number]): string | false {
  const rows = subscriptions
    .filter(({ told }) => !told)
    .map(({ name, customer, outcome }) => [name, customer, outcome]);
  const advice = `To see one: signalbox timeline ${messageId} --subscription NAME`;
  return rows.length > 0 && `${formatTable([["SUBSCRIPTION", "CUSTOMER", "COPY"], ...rows])}\n${advice}`;
}

function targetOf(fix: Fix): string {
  if (fix.type === "startMonitor") return fix.command;
  if ("id" in fix) return `${fix.id} on ${placeOf(fix)}`;
  return fix.manager ? `${fix.name}@${fix.manager}` : fix.name;
}

function formatCauses({ causes }: Timeline): string {
  const lines = causes.flatMap(({ summary, fixes }) => [
    oneLine(summary),
    ...fixes.filter(({ allowed }) => allowed).map((fix) => `  ${fix.label}: ${oneLine(targetOf(fix))}`),
  ]);
  return lines.join("\n");
}

function formatTimeline(timeline: Timeline): string {
  const { events, waiting, route, truncated } = timeline;
  const rows = [
    ...events.map((event) => [event.at, placeOf(event), event.type, event.summary]),
    ...waiting.map((wait) => ["now", placeOf(wait), "waiting", wait.summary]),
  ];
  const table = formatTable([["AT", "QUEUE", "EVENT", "WHAT HAPPENED"], ...rows]);
  const parts = [
    formatCauses(timeline),
    table,
    ...timeline.copies.map(formatCopies),
    route.length > 0 && formatRoute(timeline),
    truncated && "There is more than one timeline holds.",
  ];
  return parts.filter(Boolean).join("\n\n");
}

export interface TimelineOptions {
  subscription?: string;
  customer?: string;
  json?: boolean;
}

export async function timeline(id: string, { json, ...whose }: TimelineOptions): Promise<void> {
  const answer = await connect().api.tracing.timeline.query({ id, body: json === true, ...whose });
  await (json ? printJson(answer) : printText(formatTimeline(answer)));
}

export interface TraceOptions {
  manager?: string;
  waitSeconds: number;
  json?: boolean;
}

/** Sends a route probe, and prints its hops once it has ended or the wait is over. */
export async function trace(name: string, { manager, waitSeconds, json }: TraceOptions): Promise<void> {
  const { tracing } = connect().api;
  const { id, local } = await tracing.probe.mutate({ name, manager });
  const deadline = performance.now() + waitSeconds * 1000;
  const progress = new Progress();
  const ending = ({ route }: Timeline): string | undefined =>
    route.find(({ outcome }) => outcome !== null && outcome !== "passedOn")?.outcome ?? undefined;
  let seen = await tracing.timeline.query({ id });
  while (!local && !ending(seen) && performance.now() < deadline) {
    progress.show(`Waiting for the probe, after ${counted(seen.route.length, "hop")}`);
    await setTimeout(POLL_MS);
    seen = await tracing.timeline.query({ id });
  }
  progress.clear();
  const arrived = local || ["delivered", "discarded"].includes(ending(seen) ?? "");
  if (json) await printJson({ id, arrived, route: seen.route, waiting: seen.waiting });
  else if (local) await printText(`"${name}" is on this manager, so there is no hop.`);
  else await printText(arrived ? formatRoute(seen) : formatTimeline(seen));
  if (!arrived) throw new Error(`The probe is not known to have arrived. To look again: signalbox timeline ${id}`);
}
