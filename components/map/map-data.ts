import type { Outputs } from "../api/trpc.ts";

export type FlowMap = Outputs["monitoring"]["map"];
export type MapNode = FlowMap["nodes"][number];
export type MapEdge = FlowMap["edges"][number];

/** All that the layout may depend on. Rates and health are left out, so they can never move anything. */
export interface Shape {
  nodes: Pick<MapNode, "id" | "kind" | "manager">[];
  edges: Pick<MapEdge, "id" | "from" | "to">[];
}

export function shapeOf({ nodes, edges }: FlowMap): Shape {
  // A dead-letter queue is drawn only while it holds something. It goes last, so no other node moves for it.
  const rank = ({ name }: MapNode): number => Number(name.startsWith("SYSTEM."));
  return {
    nodes: nodes.toSorted((a, b) => rank(a) - rank(b)).map(({ id, kind, manager }) => ({ id, kind, manager })),
    edges: edges.map(({ id, from, to }) => ({ id, from, to })),
  };
}

export interface Point {
  x: number;
  y: number;
}

export interface Box extends Point {
  width: number;
  height: number;
}

export const nodeSize = { width: 180, height: 50 };
export const gap = { x: 52, y: 16 };
