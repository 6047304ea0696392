import { z } from "zod";
import { Name } from "../../catalog/names.ts";
import { ManagerRef } from "../../catalog/refs.ts";
import { Armed, armAgain } from "../../delivery/programs/arm-again.ts";
import { explainTriggering, TriggeringStatus } from "../../delivery/programs/explain-triggering.ts";
import { Announcement, announceMonitor, MonitorView, monitorsOf } from "../../delivery/programs/monitors.ts";
import { RunEnd, RunStart, reportRunEnd, reportRunStart } from "../../delivery/programs/report-run.ts";
import { Unmonitored, unmonitoredQueues } from "../../delivery/programs/unmonitored-queues.ts";
import { openQueue } from "../../engine/messages/open-queue.ts";
import { readStates } from "../../engine/messages/read-states.ts";
import { permittedOnQueue, permittedSomewhere, router } from "../api/procedures.ts";

const Recorded = z.object({ recorded: z.literal(true) });
const RECORDED = { recorded: true } as const;
const COMMITS = { commits: true };

export const triggeringRouter = router({
  status: permittedOnQueue("peek", "GET /v1/queues/:name/triggering", "Show why a queue does or does not fire")
    .input(ManagerRef)
    .output(TriggeringStatus)
    .query(({ ctx, input }) => {
      const named = ctx.catalog.get("queue", input);
      const alias = named.settings.type === "alias";
      return explainTriggering(ctx, alias ? openQueue(ctx.catalog, ctx.scope, input, "peek").queue : named);
    }),

  arm: permittedOnQueue("manage", "POST /v1/queues/:name/triggering/arm", "Arm triggering, and fire for what waits")
    .input(ManagerRef)
    .output(Armed)
    .mutation(({ ctx, input }) => armAgain(ctx, input)),

  monitors: permittedSomewhere("peek", "GET /v1/monitors", "List monitors, and the initiation queues that lack one")
    .input(z.strictObject({ manager: Name.optional().describe("Only this manager's. By default, all.") }))
    .output(z.object({ monitors: z.array(MonitorView), unmonitored: z.array(Unmonitored) }))
    .query(async ({ ctx: { services, catalog, scope }, input }) => {
      const states = await readStates(services.pool, scope.tenantId);
      const now = services.clock.now();
      const visible = (name: string, manager: string): boolean =>
        (input.manager ?? manager) === manager && scope.allows("peek", { name, manager });
      return {
        monitors: [...states.values()]
          .flatMap((state) => monitorsOf(catalog, state, now))
          .filter(({ initiationQueue, manager }) => visible(initiationQueue, manager)),
        unmonitored: unmonitoredQueues(catalog, states, now).filter(({ name, manager, queues }) =>
          [name, ...queues].every((queue) => visible(queue, manager)),
        ),
      };
    }),

  announce: permittedOnQueue("receive", "POST /v1/queues/:name/monitors", "Say that a monitor is here", COMMITS)
    .input(Announcement)
    .output(Recorded)
    .mutation(({ ctx, input }) => announceMonitor(ctx.services, ctx.scope, input).then(() => RECORDED)),

  runStarted: permittedOnQueue("receive", "POST /v1/queues/:name/runs/start", "Report that a program began", COMMITS)
    .input(RunStart)
    .output(Recorded)
    .mutation(({ ctx, input }) => reportRunStart(ctx.services, ctx.scope, input).then(() => RECORDED)),

  runEnded: permittedOnQueue("receive", "POST /v1/queues/:name/runs/end", "Report how a run ended", COMMITS)
    .input(RunEnd)
    .output(Recorded)
    .mutation(({ ctx, input }) => reportRunEnd(ctx.services, ctx.scope, input).then(() => RECORDED)),
});
