import { z } from "zod";
import type { Catalog } from "../../catalog/catalog.ts";
import { subscriptionsByTopic } from "../../catalog/indexes.ts";
import { type Definition, keyOf } from "../../catalog/kinds.ts";
import { Name } from "../../catalog/names.ts";
import { holdsMessages } from "../../catalog/settings/queue.ts";
import { isTopic, shownKindOf } from "../../catalog/shown-kind.ts";
import { watchedQueue } from "../../catalog/watched-queue.ts";
import { transmissionQueueOf } from "../../delivery/channels/find-channels.ts";
import { lastMinute, ratesOf } from "../metrics/rates.ts";
import { findConcerns } from "./find-concerns.ts";
import { maySee } from "./may-see.ts";
import { readStatuses, type Viewer } from "./read-statuses.ts";
import { isTrouble, Status } from "./states.ts";
import { isNodeKind, LINK_TYPES, type Link, NODE_KINDS, type Part, type Topology, topologyOf } from "./topology.ts";

export const MapInput = z.strictObject({
  search: z.string().max(128).default("").describe("Only names that hold this text, and what they are linked to."),
  manager: Name.optional().describe("Only this manager's objects, and the endpoints that they call."),
  limit: z.int().min(1).max(500).default(80).describe("The most nodes."),
});
type MapInput = z.infer<typeof MapInput>;

const MapNode = z.object({
  id: z.string(),
  kind: z.enum([...NODE_KINDS, "topic"]),
  name: z.string(),
  manager: z.string().describe("Empty for an endpoint or an alert."),
  detail: z.string().describe("Its type, such as local, retrieve, sender or stripe; of an endpoint, the host."),
  health: z.enum(["ok", "off", "warning", "danger"]).describe("Here ok means only that nothing is known to be wrong."),
  state: Status.shape.state,
  summary: z.string().nullable().describe("What is wrong."),
  depth: z.int().nullable(),
  subscriptions: z.int().nullable().describe("Of a topic. Only those that lead to a queue are drawn, as edges."),
  perSecond: z.number().nullable().describe("Over the last minute. Null where it is not counted."),
  failedPerSecond: z.number().nullable(),
});

const MapEdge = z.object({
  id: z.string(),
  from: z.string(),
  to: z.string(),
  type: z.enum(LINK_TYPES),
  rules: z.array(z.string()),
  perSecond: z.number().nullable().describe("Null where the counters cannot tell this edge from others."),
});

export const FlowMap = z.object({
  managers: z.array(z.object({ name: z.string() })).describe("Those that the nodes are on."),
  nodes: z.array(MapNode),
  edges: z.array(MapEdge),
  omitted: z.int().describe("Objects that fit the filter and not the limit."),
});

function nodeId({ kind, name, manager }: Part): string {
  return `${kind}:${keyOf(kind, name, manager)}`;
}

function detailOf({ settings }: Part): string {
  if ("url" in settings) return URL.parse(settings.url)?.host ?? "";
  if ("processing" in settings) return settings.processing;
  if ("provider" in settings) return settings.provider;
  if ("cron" in settings) return settings.cron;
  if ("program" in settings) return settings.endpoint ? "endpoint" : "command";
  return settings.type;
}

/** The queue or endpoint whose counters tell a part's rate. */
function meterOf(catalog: Catalog, part: Part): Definition | undefined {
  const { kind, settings, manager } = part;
  if (kind === "endpoint") return part;
  if (kind === "queue") return holdsMessages((part as Definition<"queue">).settings) ? part : undefined;
  if ("processing" in settings) return settings.enabled ? watchedQueue(catalog, { settings, manager }) : undefined;
  return kind === "channel" ? transmissionQueueOf(catalog, part as Definition<"channel">) : undefined;
}

/**
 * Picks the map's nodes. Each seed brings what lies upstream and downstream of it, so that a map that is cut short
 * still shows whole flows.
 */
function choose({ links }: Topology, seeds: Part[], allowed: (part: Part) => boolean, limit: number): Set<Part> {
  const chosen = new Set<Part>();
  const follow = (part: Part, end: "from" | "to", seen: Set<Part>): void => {
    if (chosen.size >= limit || seen.has(part) || !allowed(part)) return;
    chosen.add(part);
    seen.add(part);
    for (const link of links.get(part.id) ?? []) follow(link[end], end, seen);
  };
  const [downstream, upstream] = [new Set<Part>(), new Set<Part>()];
  for (const seed of seeds) {
    if (chosen.size >= limit) break;
    follow(seed, "to", downstream);
    follow(seed, "from", upstream);
  }
  return chosen;
}

export async function readMap(caller: Viewer, input: MapInput): Promise<z.infer<typeof FlowMap>> {
  const { services, scope, catalog } = caller;
  const { pool } = services;
  const [concerns, active] = await Promise.all([
    findConcerns(caller, input.limit),
    pool.query<{ id: number }>({
      name: "recently-active",
      text: "select subject_id as id from gauge where tenant_id = $1 and working order by sampled_at / 600000 desc, subject_id limit $2",
      values: [scope.tenantId, input.limit],
    }),
  ]);
  const topology = catalog.derived(topologyOf);
  const wanted = input.search.trim().toLowerCase();
  const allowed = (part: Part): boolean =>
    (input.manager === undefined || part.manager === input.manager || part.kind === "endpoint") &&
    maySee({ scope, catalog }, part);
  const fits = (part: Part): boolean =>
    (input.manager ?? part.manager) === part.manager && part.name.toLowerCase().includes(wanted) && allowed(part);
  const troubled = concerns.flatMap(({ kind, subjectId }) => {
    const stored = kind === "topic" ? "queue" : kind;
    return (isNodeKind(stored) && catalog.byId(stored, subjectId)) || [];
  });
  const busy = active.rows.flatMap(({ id }) => (topology.links.has(id) && catalog.byId("queue", id)) || []);
  const fitting = topology.parts.filter(fits);
  const chosen = choose(topology, [...[...troubled, ...busy].filter(fits), ...fitting], allowed, input.limit);

  // In a fixed order, so that the layout holds still while health and traffic change.
  const parts = [...chosen].sort((a, b) => a.id - b.id);
  const meters = new Map(parts.map((part) => [part, meterOf(catalog, part)]));
  const meterIds = [...new Set(meters.values().flatMap((meter) => (meter ? [meter.id] : [])))];
  const [statuses, recent, depths] = await Promise.all([
    readStatuses(caller, parts),
    lastMinute(services, scope.tenantId, meterIds),
    pool.query<{ id: number; depth: number }>({
      name: "depths",
      text: "select id, depth from queue_state where tenant_id = $1 and id = any($2)",
      values: [scope.tenantId, meterIds],
    }),
  ]);
  const depthOf = new Map(depths.rows.map(({ id, depth }) => [id, depth]));
  const rateOf = (part: Part): number | null => {
    const meter = meters.get(part);
    if (!meter) return null;
    const rates = ratesOf(recent.get(meter.id));
    return part.kind === "queue" || part.kind === "trigger" ? rates.arrivedPerSecond : rates.consumedPerSecond;
  };
  const edgeRate = ({ from, to, type }: Link): number | null => {
    if (type === "watches" || type === "transmits") return rateOf(to) ?? (type === "watches" ? 0 : rateOf(from));
    return type === "calls" && topology.links.get(to.id)?.length === 1 ? rateOf(to) : null;
  };
  return {
    managers: [...new Set(parts.flatMap(({ manager }) => manager || []))].map((name) => ({ name })),
    nodes: parts.map((part, at) => {
      const { id, name, manager } = part;
      const { state, severity, summary } = statuses[at] as Status;
      const own = meters.get(part) === part;
      return {
        ...{ id: nodeId(part), kind: shownKindOf(part), name, manager, detail: detailOf(part) },
        state,
        health: severity === "idle" ? "ok" : severity,
        summary: isTrouble(state) ? summary : null,
        depth: own ? (depthOf.get(id) ?? null) : null,
        subscriptions: isTopic(part) ? catalog.count(subscriptionsByTopic, keyOf("queue", name, manager)) : null,
        perSecond: rateOf(part),
        failedPerSecond: own ? ratesOf(recent.get(id)).failedPerSecond : null,
      };
    }),
    edges: parts
      .flatMap((part) => topology.links.get(part.id)?.filter(({ from, to }) => from === part && chosen.has(to)) ?? [])
      .map((link) => {
        const [from, to] = [nodeId(link.from), nodeId(link.to)];
        return { id: `${from} ${to}`, from, to, type: link.type, rules: link.rules, perSecond: edgeRate(link) };
      }),
    omitted: fitting.filter((part) => !chosen.has(part)).length,
  };
}
