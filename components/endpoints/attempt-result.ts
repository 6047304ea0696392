const initialisms: Record<string, string> = { dns: "DNS", tls: "TLS" };

/** The status that a call was answered with, or else why it had no answer. */
export function attemptResult({ status, cause = "" }: { status?: number | null; cause?: string }): string {
  return String(status ?? initialisms[cause] ?? cause);
}
