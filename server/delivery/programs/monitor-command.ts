import type { QueueName } from "../../identity/tenants/grants.ts";

/**
 * The reader's shell may be sh, PowerShell or cmd.exe. All three read double quotes alike, as long as none of these
 * characters is inside. No one spelling of those is safe in all three, so such a name is left for the reader to write.
 */
function forShell(program: string): string {
  if (/^[\w./-]+$/.test(program)) return program;
  return /["“”„$`%!\p{Cc}]|\\$/u.test(program) ? "PROGRAM" : `"${program}"`;
}

/** The command line that starts a monitor on an initiation queue. It is safe to paste, whatever the program is called. */
export function monitorCommand({ name, manager }: QueueName, program: string | null | undefined): string {
  return `signalbox monitor ${name} --manager ${manager} --allow ${forShell(program ?? "PROGRAM")}`;
}
