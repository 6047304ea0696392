export type RouteStep = { type: "transferred"; channel: number; toManager: string };
