import type { Outputs } from "../api/trpc.ts";

export type FlowMap = Outputs["monitoring"]["map"];
export type MapNode = FlowMap["nodes"][number];
export type MapEdge = FlowMap["edges"][number];

/** All that the layout may depend on. Rates and health are left out, so they can never move anything. */
export interface Shape {
  nodes: Pick<MapNode, "id" | "manager">[];
  edges: Pick<MapEdge, "id" | "from" | "to">[];
}

export function shapeOf({ nodes, edges }: Shape): Shape {
  return {
    nodes: nodes.map(({ id, manager }) => ({ id, manager })),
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

export const nodeSize = { width: 172, height: 50 };
export const gap = { x: 32, y: 16 };
