import type { Platform } from "./platform.ts";

/**
 * Background work that runs one at a time. Calls during a run cause one more run, and a failure is logged.
 * The promise settles when a run that began after the call has ended.
 */
export function coalesce(
  { activity, log }: Pick<Platform, "activity" | "log">,
  name: string,
  work: () => Promise<unknown>,
): () => Promise<void> {
  let last: Promise<void> = Promise.resolve();
  let queued = false;
  const run = async (): Promise<void> => {
    queued = false;
    await work().catch((error: unknown) => log.warn({ err: error }, `${name} failed`));
  };
  return () => {
    if (!queued) {
      queued = true;
      last = activity.track(last.then(run));
    }
    return last;
  };
}
