import { z } from "zod";
import type { Definition } from "../../catalog/kinds.ts";
import { ShownBreaker, showBreaker } from "../../delivery/endpoints/open-breakers.ts";
import { ShownAttempt, showAttempt } from "../../delivery/endpoints/recent-attempts.ts";
import { isoTime, Time } from "../../platform/clock.ts";
import { type Facts, readFacts } from "./facts.ts";
import { endpointConditions } from "./of-endpoint.ts";
import type { Viewer } from "./read-statuses.ts";
import type { State } from "./states.ts";

type Endpoint = Definition<"endpoint">;

export const EndpointHealth = z.object({
  status: z
    .enum(["paused", "down", "failing", "throttled", "healthy", "unused"])
    .describe("`down` while the breaker is open; `failing` if the last call failed; `throttled` while calls wait."),
  breaker: ShownBreaker.nullable(),
  delivered: z.int(),
  failed: z.int(),
  lastDeliveredAt: Time.nullable(),
  lastFailure: ShownAttempt.nullable(),
});
export type EndpointHealth = z.infer<typeof EndpointHealth>;

/** The `status` that the API gives for each of an endpoint's states. The first state that holds decides. */
const STATUSES: [State, EndpointHealth["status"]][] = [
  ["endpointGone", "paused"],
  ["endpointPaused", "paused"],
  ["breakerOpen", "down"],
  ["endpointFailing", "failing"],
  ["throttled", "throttled"],
  ["healthy", "healthy"],
];

function describeHealth(facts: Facts, endpoint: Endpoint): EndpointHealth {
  const { tally, breaker } = facts.callsOf(endpoint);
  const states = endpointConditions(facts, endpoint).map(({ state }) => state);
  return {
    status: STATUSES.find(([state]) => states.includes(state))?.[1] ?? "unused",
    breaker: breaker ? showBreaker(breaker) : null,
    delivered: tally?.delivered ?? 0,
    failed: tally?.failed ?? 0,
    lastDeliveredAt: tally?.lastDeliveredAt ? isoTime(tally.lastDeliveredAt) : null,
    lastFailure: tally?.lastFailure ? showAttempt(tally.lastFailure) : null,
  };
}

/** Gives a function that describes any of these endpoints. */
export async function readHealth(
  { services, catalog }: Viewer,
  endpoints: Endpoint[],
): Promise<(endpoint: Endpoint) => EndpointHealth> {
  const facts = await readFacts(services, catalog, endpoints);
  return (endpoint) => describeHealth(facts, endpoint);
}
