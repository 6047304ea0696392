const causeNames: Record<string, string> = { dns: "DNS", tls: "TLS", token: "no token" };

/** Whether the attempt failed for want of a token or a valid client certificate, and not at the receiver. */
export function lackedCredentials({ cause }: { cause?: string }): boolean {
  return cause === "token" || cause === "certificate";
}

/** The status that a call was answered with, or else why it had no answer. An answer to a batch can refuse one item. */
export function attemptResult({ status, cause = "" }: { status?: number | null; cause?: string }): string {
  if (cause === "item") return "refused";
  return String(status ?? causeNames[cause] ?? cause);
}
