import type { Work } from "../../engine/lanes/claim.ts";
import type { ActionProgress } from "../../engine/messages/delivery-data.ts";
import type { Clock } from "../../platform/clock.ts";
import type { Pass, PassHost } from "./pass.ts";
import { noteFault } from "./pass.ts";
import { savePass, settlementOf } from "./settle-pass.ts";

/** While one trigger's call goes on for longer than this, what the others have done is committed without it. */
const FIRST_SAVE_MS = 250;
/** After that, the other triggers are looked at this often, for retries that are due and endpoints that have room. */
const ROUND_MS = 1000;

function endsWithin(clock: Clock, milliseconds: number, work: Promise<unknown>): Promise<boolean> {
  return new Promise((resolve) => {
    const cancel = clock.after(milliseconds, () => resolve(false));
    void work.then(() => {
      cancel();
      resolve(true);
    });
  });
}

async function saveProgress(work: Work, pass: Pass): Promise<void> {
  if (pass.sends.length === 0 && pass.steps.every(({ type }) => type === "evaluated")) return;
  const soFar = {
    ...pass,
    actions: pass.actions.map((it) => ({ ...it })),
    steps: [...pass.steps],
    sends: [...pass.sends],
  };
  const saved = await work.save(settlementOf(soFar, savePass));
  pass.steps.splice(0, soFar.steps.length);
  pass.interrupted ||= !saved;
  // The commit has dealt with these sends, so their actions take over the outcome that it stored.
  for (const { action } of pass.sends.splice(0, soFar.sends.length)) {
    const own = pass.actions[action] as ActionProgress;
    Object.assign(own, { retryAt: undefined, reply: undefined }, saved?.data.actions?.[action]);
  }
}

/**
 * Runs each of `tasks` without waiting for the others. A task does what is due for one trigger, never rejects, and may
 * be run again once it has ended.
 */
export async function runSideBySide(
  host: PassHost,
  work: Work,
  pass: Pass,
  tasks: (() => Promise<void>)[],
): Promise<void> {
  const { activity, clock } = host;
  const running = new Map<() => Promise<void>, Promise<unknown>>();
  const startIdle = (): void => {
    for (const task of tasks) {
      if (!running.has(task))
        running.set(
          task,
          activity.track(task()).then(() => running.delete(task)),
        );
    }
  };
  startIdle();
  const firstRound = Promise.all(running.values());
  // Each task counts as activity by itself, and this pass stops counting, so that a wait for an endpoint is not
  // activity.
  activity.end();
  for (let wait = FIRST_SAVE_MS; !(await endsWithin(clock, wait, firstRound)) && !pass.interrupted; wait = ROUND_MS) {
    await activity.track(saveProgress(work, pass)).catch((error: unknown) => noteFault(host, pass, error));
    if (!pass.interrupted) startIdle();
  }
  await Promise.all(running.values());
  activity.begin();
}
