import { allowedQueueIds } from "../../catalog/allowed-queues.ts";
import type { Definition } from "../../catalog/kinds.ts";
import { usesOf } from "../../catalog/references.ts";
import { WHOLE_TENANT } from "../metrics/steps.ts";
import { type Finding, findingsOf, findingsOfObject } from "./concern.ts";
import {
  initiationQueues,
  lateSchedules,
  notedQueues,
  oldestMessages,
  queuesWithDeadLetters,
  refusers,
  suspectEndpoints,
  suspectSubscriptions,
  suspectsInSettings,
} from "./find-suspects.ts";
import { maySee } from "./may-see.ts";
import { LONG_WAIT_SECONDS } from "./of-queue.ts";
import { tenantConditions } from "./of-tenant.ts";
import { assess, type Viewer } from "./read-statuses.ts";
import { type Condition, STATES } from "./states.ts";

async function suspectsOf({ services, scope, catalog }: Viewer, limit: number): Promise<Definition[]> {
  const bounds = { among: allowedQueueIds(catalog, scope, "peek"), limit };
  const visible = (objects: Definition[]): Definition[] =>
    objects.filter((object) => maySee({ scope, catalog }, object));
  const found = await Promise.all([
    queuesWithDeadLetters(services, catalog),
    oldestMessages(services, catalog, LONG_WAIT_SECONDS, bounds).then((rows) => rows.map(({ queue }) => queue)),
    notedQueues(services, catalog, bounds),
    refusers(services, catalog).then(({ sources, queues }) => [...sources, ...visible(queues).slice(0, limit)]),
    initiationQueues(catalog),
    lateSchedules(services, catalog, limit),
    suspectSubscriptions(services, catalog, limit),
    ...suspectsInSettings(catalog).map((objects) => visible(objects).slice(0, limit)),
    ...(bounds.among ? [] : [suspectEndpoints(services, catalog, limit), catalog.all("channel"), catalog.all("alert")]),
  ]);
  const suspects = found.flat();
  // A queue that takes nothing makes its sources refuse, whether or not a request has come to show it.
  const sources = suspects
    .flatMap((suspect) => (suspect.kind === "queue" ? usesOf(catalog, "queue", suspect, "source") : []))
    .flatMap(({ user }) => catalog.get("source", user));
  return visible([...new Set([...suspects, ...sources])]);
}

/**
 * Avoids listing one trouble twice. What holds an object up has its own entry, if the caller may see it, as does a
 * dead-letter queue. Firing alerts have a list of their own.
 */
function isListed({ state, cause }: Condition): boolean {
  return state !== "firing" && state !== "subscriptionDeadLetters" && !(state === "heldUp" && cause);
}

/** All that the caller may see, the most severe first, and at most `limit` of each type. */
export async function findConcerns(viewer: Viewer, limit: number): Promise<Finding[]> {
  const { services, scope, catalog } = viewer;
  const [assessed, ofTenant] = await Promise.all([
    suspectsOf(viewer, limit).then((suspects) => assess(viewer, suspects)),
    scope.allows("peek") ? tenantConditions(services, catalog) : [],
  ]);
  const findings = [
    ...findingsOf({ id: WHOLE_TENANT, kind: "tenant", name: catalog.tenant.name, manager: "" }, ofTenant),
    ...assessed.flatMap(({ object, conditions }) => findingsOfObject(object, conditions.filter(isListed))),
  ];
  const byType = Object.groupBy(findings, ({ type }): string => type);
  return STATES.flatMap((state) => byType[state]?.slice(0, limit) ?? []);
}
