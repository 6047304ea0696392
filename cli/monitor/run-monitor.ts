import { connect, serverUrl } from "../connect.ts";
import { Monitor } from "./monitor.ts";
import { type MonitorOptions, monitorSettings } from "./monitor-settings.ts";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"];

/** Runs until a signal. The first lets running programs finish within the grace, and a second ends them. */
export async function runMonitor(queue: string, options: MonitorOptions): Promise<void> {
  const settings = await monitorSettings(options);
  const client = connect();
  const [finish, abort] = [new AbortController(), new AbortController()];
  const stop = (): void => {
    if (finish.signal.aborted) abort.abort();
    else {
      console.log(`Stopping. Programs that are running have ${settings.grace} s to finish.`);
      finish.abort();
      setTimeout(() => abort.abort(), settings.grace * 1000).unref();
    }
  };
  for (const signal of SIGNALS) process.on(signal, stop);
  await new Monitor({ ...settings, client, url: serverUrl(), queue, log: console.log }).run(
    finish.signal,
    abort.signal,
  );
}
