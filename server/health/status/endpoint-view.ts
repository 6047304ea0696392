import { z } from "zod";
import type { Definition } from "../../catalog/kinds.ts";
import { flatten, Named } from "../../catalog/listing.ts";
import { EndpointSettings } from "../../catalog/settings/endpoint.ts";
import { Certificates, describeCertificates } from "../../delivery/certificates/describe-certificates.ts";
import { usersOf } from "../../delivery/endpoints/endpoint-users.ts";
import { withHeaderValues } from "../../delivery/endpoints/header-values.ts";
import { overlapsEndAt } from "../../delivery/endpoints/rotate-secret.ts";
import type { Dispatcher } from "../../delivery/webhooks/dispatcher.ts";
import type { Caller } from "../../engine/caller.ts";
import type { Engine } from "../../engine/engine.ts";
import type { RefusalHost } from "../../history/refusals/recorder.ts";
import { Time } from "../../platform/clock.ts";
import { EndpointHealth, readHealth } from "./endpoint-health.ts";

type Endpoint = Definition<"endpoint">;
type Host = Engine & RefusalHost & { dispatcher: Dispatcher };

export const EndpointSummary = z.object({ ...Named.shape, ...EndpointSettings.shape, health: EndpointHealth });

export const EndpointView = EndpointSummary.extend({
  usedBy: z.array(z.object({ kind: z.string(), name: z.string(), manager: z.string() })),
  overlapsEndAt: z.array(Time).describe("When each earlier secret stops signing."),
  certificates: Certificates,
});

export async function endpointSummaries(
  caller: Caller<Host>,
  endpoints: Endpoint[],
): Promise<z.infer<typeof EndpointSummary>[]> {
  await caller.services.dispatcher.attempts.save();
  const healthOf = await readHealth(caller, endpoints);
  return endpoints.map((endpoint) => ({ ...flatten(withHeaderValues(caller, endpoint)), health: healthOf(endpoint) }));
}

export async function endpointView(caller: Caller<Host>, endpoint: Endpoint): Promise<z.infer<typeof EndpointView>> {
  const [summary] = await endpointSummaries(caller, [endpoint]);
  return {
    ...(summary as z.infer<typeof EndpointSummary>),
    usedBy: usersOf(caller.catalog, endpoint.name),
    overlapsEndAt: overlapsEndAt(caller.services, endpoint),
    certificates: describeCertificates(endpoint.settings),
  };
}
