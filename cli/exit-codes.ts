import { CommanderError } from "commander";

export const EXIT_CODES_HELP = `Exit codes:
   0  done
   1  refused or failed
   3  the server cannot be reached, or cannot serve now
   4  no such object
  64  wrong usage`;

const USAGE = 64;

/** A mistake in the command line that Commander cannot see. */
export class UsageError extends Error {}

export function exitCodeOf(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 1 ? USAGE : error.exitCode;
  if (error instanceof UsageError) return USAGE;
  const { code } = (error as { problem?: { code: string } }).problem ?? {};
  if (code === "not_found") return 4;
  return code === "unreachable" || code === "unavailable" || code === "overloaded" ? 3 : 1;
}
