import type { QueueName } from "../../identity/tenants/grants.ts";

function forShell(word: string): string {
  return /^[\w./%-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/** The command line that starts a monitor on an initiation queue. It is safe to paste, whatever the program is called. */
export function monitorCommand({ name, manager }: QueueName, program: string | null | undefined): string {
  return `signalbox monitor ${name} --manager ${manager} --allow ${forShell(program ?? "PROGRAM")}`;
}
