import type { Outputs } from "../api/trpc.ts";

export type Reason = Outputs["browsing"]["deadLetters"]["groups"][number]["reason"];

export const reasons: Record<Reason, { label: string; advice: string }> = {
  retriesExhausted: {
    label: "Retries ran out",
    advice: "Mend the endpoint, subscription or program. Only the failed actions run again.",
  },
  ruleError: { label: "Rule error", advice: "Mend the rule or the subscription's condition, then redrive." },
  backout: { label: "Backed out too often", advice: "Readers or a transaction kept giving these back." },
  expired: { label: "Expired", advice: "Nothing took these within their time to live." },
  unmatched: { label: "No rule matched", advice: "Attach a rule that matches these, then redrive." },
  loop: { label: "Loop", advice: "Break the loop of forwards, replies or routes first." },
  undeliverable: { label: "Undeliverable", advice: "Create the destination, or make room in it, then redrive." },
  skipped: { label: "Skipped", advice: "Someone set these aside by hand." },
};

export function reasonLabel(reason: string): string {
  return reasons[reason as Reason]?.label ?? reason;
}
