const causeNames: Record<string, string> = { dns: "DNS", tls: "TLS", token: "no token" };

/** The status that a call was answered with, or else why it had no answer. An answer to a batch can refuse one item. */
export function attemptResult({ status, cause = "" }: { status?: number | null; cause?: string }): string {
  if (cause === "item") return "refused";
  return String(status ?? causeNames[cause] ?? cause);
}
