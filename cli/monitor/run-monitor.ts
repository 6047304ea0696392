import { connect, serverUrl } from "../connect.ts";
import { Monitor } from "./monitor.ts";
import { type MonitorOptions, monitorSettings } from "./monitor-settings.ts";
import { posix } from "./posix.ts";

/** On Windows, SIGINT is Ctrl-C, which is also how a service wrapper stops it, and SIGBREAK is Ctrl-Break. */
const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK"];

/** Runs until a signal. The first lets running programs finish within the grace, and a second ends them. */
export async function runMonitor(queue: string, options: MonitorOptions): Promise<void> {
  const settings = await monitorSettings(options);
  const onWindows = process.platform === "win32";
  const platform = onWindows ? await (await import("./windows/windows.ts")).windows(settings) : posix;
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
  // On Windows SIGHUP means that the console is closing, and there are only a few seconds in which to give the commands
  // back.
  if (onWindows) process.on("SIGHUP", () => abort.abort());
  await new Monitor({ ...settings, platform, client, url: serverUrl(), queue, log: console.log }).run(
    finish.signal,
    abort.signal,
  );
}
