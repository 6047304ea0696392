import { type EdgeLabel, Graph, type GraphLabel, layout, type NodeLabel } from "@dagrejs/dagre";
import { gap, nodeSize, type Point, type Shape } from "./map-data.ts";

export const columnPitch = nodeSize.width + gap.x;

export interface Flow {
  width: number;
  height: number;
  /** Top left corners, in reading order. */
  nodes: Map<string, Point>;
  /** By edge: where it passes through the columns between its ends. */
  passes: Map<string, Point[]>;
}

/** Lays out nodes that are joined to each other, from left to right, in columns of one width. */
export function layoutFlow(ids: string[], edges: Shape["edges"]): Flow {
  const graph = new Graph<GraphLabel, NodeLabel, EdgeLabel>();
  graph.setGraph({ rankdir: "LR", ranksep: gap.x, nodesep: gap.y, edgesep: gap.y });
  for (const id of ids) graph.setNode(id, { ...nodeSize });
  for (const { from, to } of edges) graph.setEdge(from, to, {});
  // By default dagre starts from its previous layout, so the same graph could be drawn in two ways.
  layout(graph, { useDynamic: false });

  const corners = ids.map((id): [string, Point] => {
    const { x = 0, y = 0 } = graph.node(id);
    return [id, { x: x - nodeSize.width / 2, y: y - nodeSize.height / 2 }];
  });
  const passes = edges.map(({ id, from, to }): [string, Point[]] => {
    const points = graph.edge(from, to).points?.slice(1, -1) ?? [];
    const starts = points.map(({ x, y }) => ({ x: x - nodeSize.width / 2, y }));
    return [id, starts.filter(({ x }) => x % columnPitch === 0)];
  });
  const { width = 0, height = 0 } = graph.graph();
  return {
    width,
    height,
    nodes: new Map(corners.sort(([, a], [, b]) => a.x - b.x || a.y - b.y)),
    passes: new Map(passes),
  };
}
