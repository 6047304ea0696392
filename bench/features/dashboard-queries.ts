import type { User } from "./user.ts";

/** What a page's address would hold. */
export interface Subject {
  name: string;
  id: string;
  from: string;
}

/** Each gives the rows that it would show, of which there must be some. */
type Query = (api: User["api"], subject: Subject) => Promise<unknown[]>;

export const dashboardQueries: Record<string, Query> = {
  Overview: async (api) => (await api.monitoring.overview.query({})).oldest,
  Series: async (api) => (await api.monitoring.series.query({})).points,
  Map: async (api) => (await api.monitoring.map.query({})).nodes,
  "Palette search": async (api) => (await api.monitoring.search.query({ text: "orders" })).results,
  "Queue list": async (api) => (await api.queues.list.query({})).queues,
  "One queue": async (api, { name }) => [await api.queues.get.query({ name })],
  "One queue's series": async (api, { name }) => (await api.monitoring.series.query({ queue: name })).points,
  Peek: async (api, { name }) => (await api.browsing.peek.query({ name, bodies: false })).messages,
  "Search by label": async (api) =>
    (await api.browsing.search.query({ label: "order.refunded", bodies: false })).messages,
  "Search by time": async (api, { from }) => (await api.browsing.search.query({ from, bodies: false })).messages,
  "Dead letters": async (api) => (await api.browsing.deadLetters.query({})).groups,
  Triggers: async (api) => (await api.triggers.list.query({})).triggers,
  Rules: async (api) => (await api.rules.list.query({})).rules,
  Endpoints: async (api) => (await api.endpoints.list.query({})).endpoints,
  Timeline: async (api, { id }) => (await api.tracing.timeline.query({ id })).events,
};
