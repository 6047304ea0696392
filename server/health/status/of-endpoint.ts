import { counted } from "../../../common/counted.ts";
import type { Definition } from "../../catalog/kinds.ts";
import type { CallRecord } from "../../delivery/endpoints/call-records.ts";
import type { Facts } from "./facts.ts";
import { certificateConditions } from "./of-certificates.ts";
import type { Condition } from "./states.ts";

type Endpoint = Definition<"endpoint">;

function lastCall({ settings, updatedAt }: Endpoint, { tally }: CallRecord): Condition {
  if (!tally)
    return { state: "untried", summary: "It has had no call for a message yet. Tests and alerts do not count." };
  const { lastAttempt, failedInARow: failures, failingSince } = tally;
  const { delivered, status, detail, cause, at, url } = lastAttempt;
  const answer = detail ?? (status ? `It answered ${status}.` : `The cause was: ${cause}.`);
  if (!delivered) {
    const calls = failures === 1 ? "its last call" : `its last ${failures} calls`;
    const changed = updatedAt > at && !settings.paused ? " It has not been called since its settings changed." : "";
    const summary = `It failed ${calls}. ${answer}${changed}`;
    return { state: "endpointFailing", summary, since: failingSince, failures };
  }
  const [then, now] = [URL.parse(url), URL.parse(settings.url)];
  if (then && (then.origin !== now?.origin || then.pathname !== now.pathname))
    return { state: "untried", summary: "It has not been called since its URL changed.", since: updatedAt };
  return { state: "healthy", summary: "It took its last call.", since: at };
}

/**
 * Whether a 410 Gone is what paused the endpoint. Calls that were under way at the time may have succeeded, so it need
 * not be the last answer.
 */
function answeredGone({ updatedAt, settings }: Endpoint, { tally }: CallRecord): boolean {
  if (tally?.lastFailure?.status !== 410) return false;
  return !tally.lastAttempt.delivered || updatedAt - tally.lastFailure.at < settings.timeoutSeconds * 1000;
}

function limitsOf({ settings: { rateLimit, concurrencyLimit } }: Endpoint): string {
  const limits = [
    rateLimit !== null && `${counted(rateLimit, "call")} a second`,
    concurrencyLimit !== null && `${counted(concurrencyLimit, "call")} at once`,
  ].filter(Boolean);
  return limits.length > 0
    ? `is throttled by its limit of ${limits.join(" and ")}`
    : "is throttled, since it answers more slowly than messages come, or the tenant has no calls in flight to spare";
}

function ofCalls(facts: Facts, endpoint: Endpoint): Condition[] {
  const record = facts.callsOf(endpoint);
  const { tally, breaker } = record;
  const { paused } = endpoint.settings;
  const { messages = 0, since: parkedSince } = facts.parked.get(endpoint.id) ?? {};
  const parked = messages > 0 ? ` It has ${counted(messages, "message")} parked.` : "";
  const held = (state: Condition["state"], why: string, since?: number | null): Condition => ({
    ...{ state, since, messages, failures: tally?.failedInARow },
    summary: `It ${why}${parked}`,
  });
  const last = lastCall(endpoint, record);
  if (paused && answeredGone(endpoint, record))
    return [held("endpointGone", "answered 410 Gone, and is paused until you resume it.", tally?.lastFailure?.at)];
  const byHand = paused ? [held("endpointPaused", "is paused until you resume it.", endpoint.updatedAt)] : [];
  if (breaker) return [held("breakerOpen", `has an open breaker. ${breaker.cause}`, breaker.openedAt), ...byHand];
  if (!paused && messages > 0) return [held("throttled", `${limitsOf(endpoint)}.`, parkedSince), last];
  return [...byHand, last];
}

export function endpointConditions(facts: Facts, endpoint: Endpoint): Condition[] {
  return [...ofCalls(facts, endpoint), ...certificateConditions(endpoint, facts.now)];
}
