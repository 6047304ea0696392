import { z } from "zod";
import { previewSettings } from "../../catalog/change-settings.ts";
import type { Definition } from "../../catalog/kinds.ts";
import { Deleted, flatten, ManagerListInput, Named, NextCursor, pageOf } from "../../catalog/listing.ts";
import { requirePrecondition } from "../../catalog/precondition.ts";
import { ManagerRef } from "../../catalog/refs.ts";
import { ScheduleSettings, Timing } from "../../catalog/settings/schedule.ts";
import type { Caller } from "../../engine/caller.ts";
import { publicId } from "../../engine/messages/message.ts";
import { checkTiming, inWords } from "../../engine/schedules/check-timing.ts";
import { defineSchedule, deleteSchedule, ScheduleInput } from "../../engine/schedules/define-schedule.ts";
import { runNow } from "../../engine/schedules/run-schedule.ts";
import { readScheduleStates, type ScheduleState } from "../../engine/schedules/schedule-state.ts";
import { nextTime, timesFrom } from "../../engine/schedules/times.ts";
import { isoTime, Time } from "../../platform/clock.ts";
import { applyPatch, patchOf } from "../api/patch.ts";
import { permitted, router } from "../api/procedures.ts";
import { remove, save, savedOf } from "../api/save.ts";
import { versioned } from "../api/versioned.ts";
import { changeProcedures } from "./changes.ts";

const TIMES_SHOWN = 5;

const Words = z.string().describe("The expression in English.");

const ListedSchedule = Named.extend({
  manager: z.string(),
  ...ScheduleSettings.shape,
  words: Words,
  nextAt: Time.nullable().describe("The first time that has no message yet. It is past while its put is refused."),
});

const ScheduleView = ListedSchedule.extend({
  nextTimes: z.array(Time).describe("Empty while it is disabled."),
  runs: z
    .array(
      z.object({
        time: Time.describe("The time that it was for."),
        at: Time.describe("When it was made."),
        messageId: z.string().nullable().describe("Null if a change of the schedule dropped a time that was owed."),
        skipped: z.int().describe("The times before it that got no message."),
        by: z.string().nullable().describe("Who ran it by hand."),
      }),
    )
    .describe("The latest, newest first."),
});

function listed(schedule: Definition<"schedule">, state: ScheduleState | undefined): z.infer<typeof ListedSchedule> {
  return {
    ...flatten(schedule),
    words: inWords(schedule.settings.cron),
    nextAt: state?.nextAt ? isoTime(state.nextAt) : null,
  };
}

function comingTimes({ services }: Caller, timing: Timing): string[] {
  return timesFrom(timing, nextTime(timing, services.clock.now()), TIMES_SHOWN).map(isoTime);
}

async function scheduleView(caller: Caller, schedule: Definition<"schedule">): Promise<z.infer<typeof ScheduleView>> {
  const { id, tenantId, settings } = schedule;
  const state = (await readScheduleStates(caller.services.pool, tenantId, [id])).get(id);
  const runs = (state?.runs ?? []).map(({ time, at, messageId, skipped = 0, by = null }) => ({
    ...{ time: isoTime(time), at: isoTime(at), skipped, by },
    messageId: messageId ? publicId(messageId) : null,
  }));
  return { ...listed(schedule, state), nextTimes: settings.enabled ? comingTimes(caller, settings) : [], runs };
}

export const schedulesRouter = router({
  list: permitted("peek", "GET /v1/schedules", "List schedules")
    .input(ManagerListInput)
    .output(z.object({ schedules: z.array(ListedSchedule), nextCursor: NextCursor }))
    .query(async ({ ctx, input }) => {
      const { items, nextCursor } = pageOf(ctx.catalog, "schedule", input);
      const states = await readScheduleStates(
        ctx.services.pool,
        ctx.scope.tenantId,
        items.map(({ id }) => id),
      );
      return { schedules: items.map((schedule) => listed(schedule, states.get(schedule.id))), nextCursor };
    }),

  get: permitted("peek", "GET /v1/schedules/:name", "Show a schedule's settings, next times and recent runs")
    .input(ManagerRef)
    .output(ScheduleView)
    .query(({ ctx, input }) => scheduleView(ctx, ctx.catalog.get("schedule", input))),

  preview: permitted("peek", "GET /v1/schedule-times", "Say what a cron expression means, and give its next times")
    .input(Timing)
    .output(z.object({ words: Words, timeZone: z.string(), nextTimes: z.array(Time) }))
    .query(({ ctx, input }) => {
      const timing = checkTiming(input, ctx.services.clock.now());
      return { words: inWords(timing.cron), timeZone: timing.timeZone, nextTimes: comingTimes(ctx, timing) };
    }),

  put: versioned("schedule", permitted("manage", "PUT /v1/schedules/:name", "Create or replace a schedule"))
    .input(ScheduleInput)
    .output(savedOf(ScheduleView))
    .mutation(({ ctx, input }) => save(ctx, scheduleView, (draft) => defineSchedule(draft, input))),

  patch: versioned("schedule", permitted("manage", "PATCH /v1/schedules/:name", "Change some of a schedule's settings"))
    .input(patchOf(ScheduleInput))
    .output(savedOf(ScheduleView))
    .mutation(({ ctx, input }) =>
      save(ctx, scheduleView, (draft) =>
        defineSchedule(draft, applyPatch(ScheduleInput, draft.get("schedule", input).settings, input)),
      ),
    ),

  run: versioned(
    "schedule",
    permitted("manage", "POST /v1/schedules/:name/run", "Put a schedule's message now, beside those for its times"),
  )
    .input(ManagerRef)
    .output(z.object({ id: z.string().describe("The message's.") }))
    .mutation(async ({ ctx, input }) => {
      const schedule = await previewSettings(ctx.services, ctx.scope, (draft) => {
        requirePrecondition(draft, ctx.precondition);
        return ctx.catalog.get("schedule", input);
      });
      return { id: publicId(await runNow(ctx, schedule)) };
    }),

  delete: versioned("schedule", permitted("manage", "DELETE /v1/schedules/:name", "Delete a schedule"))
    .input(ManagerRef)
    .output(Deleted)
    .mutation(({ ctx, input }) => remove(ctx, (draft) => deleteSchedule(draft, input))),

  ...changeProcedures("schedule"),
});
