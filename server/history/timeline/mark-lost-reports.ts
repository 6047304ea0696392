import { hexOf, MessageId, publicId } from "../../engine/messages/message.ts";
import type { Step } from "../../engine/messages/steps.ts";
import { type Queryable, rowsOf, type Statement } from "../../platform/database.ts";
import type { TimelineEvent } from "./timeline-event.ts";
import type { Viewer } from "./viewer.ts";

const stepsOfReports: Statement = {
  name: "timeline-reports",
  text: `select ${hexOf("k.id")} as id, e.queue_id as "queueId", e.data from unnest($2::text[]::uuid[]) k(id),
    lateral (select * from event where tenant_id = $1 and message_id = k.id order by id desc limit 100) e order by e.id`,
};

/** Says so on each `reported` event whose report was dead-lettered on its way, and has not been redriven. */
export async function markLostReports(database: Queryable, viewer: Viewer, events: TimelineEvent[]): Promise<void> {
  const reports = events.filter((event) => event.type === "reported");
  if (reports.length === 0) return;
  const ids = reports.map(({ childId }) => MessageId.parse(childId));
  const rows = await rowsOf<{ id: string; queueId: number; data: Step[] }>(database, stepsOfReports, [
    viewer.catalog.tenantId,
    ids,
  ]);
  const lost = new Map<string | null, string>();
  for (const { id, queueId, data } of rows) {
    for (const step of data) {
      if (step.type === "redriven") lost.delete(publicId(id));
      if (step.type === "deadLettered")
        lost.set(publicId(id), viewer.queue(queueId) ? step.detail : "It could not be placed.");
    }
  }
  for (const report of reports) {
    report.lost = lost.get(report.childId);
    const what = report.acknowledgement ? `The acknowledgement of its ${report.acknowledgement}` : "Its report";
    if (report.lost) report.summary = `${what} did not get back, and was dead-lettered. ${report.lost}`;
  }
}
