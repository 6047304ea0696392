import { Graph, graphlib } from "@dagrejs/dagre";
import { defaultManager } from "../shell/paths.ts";
import { drawCorners, drawForward } from "./draw-edge.ts";
import { columnPitch, type Flow, layoutFlow } from "./layout-flow.ts";
import { type Box, gap, type Point, type Shape } from "./map-data.ts";
import { type Detour, entryOf, exitOf, routeDetours } from "./route-detours.ts";

const padding = { x: 44, top: 38, bottom: 16 };
const bandGap = 36;
const leastColumns = 5;

/** The band of alerts and the endpoints that only they call. No manager can have this name. */
export const alertsBand = "(alerts)";

export interface Band extends Box {
  /** Or `alertsBand`, or empty for the endpoints that nothing on the map calls. */
  manager: string;
  /** Top left corners on the map, in reading order. */
  nodes: Map<string, Point>;
}

export interface MapLayout {
  width: number;
  height: number;
  bands: Band[];
  /** An SVG path for each edge. */
  paths: Map<string, string>;
  /** The corners of the edges that go round. */
  detours: Map<string, Point[]>;
}

/** An endpoint is on no manager, and is drawn beside its first caller. */
function managersOf({ nodes, edges }: Shape): Map<string, string> {
  const own = new Map(nodes.map(({ id, kind, manager }) => [id, kind === "alert" ? alertsBand : manager]));
  const callers = Map.groupBy(edges, ({ to }) => to);
  const ofCallers = (id: string): string => {
    const bands = callers.get(id)?.map(({ from }) => own.get(from)) ?? [];
    return bands.find((band) => band !== alertsBand) ?? bands[0] ?? "";
  };
  return new Map(nodes.map(({ id }) => [id, own.get(id) || ofCallers(id)]));
}

/** The default manager first, and each followed by those that it sends to, so that channels run down the page. */
function bandOrder(managers: Map<string, string>, edges: Shape["edges"]): string[] {
  const names = new Set(managers.values());
  const leaving = Map.groupBy(edges, ({ from }) => managers.get(from));
  const order = new Set<string>();
  const visit = (manager: string | undefined): void => {
    if (!manager || manager === alertsBand || order.has(manager) || !names.has(manager)) return;
    order.add(manager);
    for (const { to } of leaving.get(manager) ?? []) visit(managers.get(to));
  };
  for (const manager of [defaultManager, ...names]) visit(manager);
  return [...order.union(names)];
}

/** The largest flows come first, and so lone queues last. */
function flowsOf(ids: string[], edges: Shape["edges"]): Flow[] {
  const graph = new Graph().setNodes(ids);
  const inside = edges.filter(({ from, to }) => graph.hasNode(from) && graph.hasNode(to));
  for (const { from, to } of inside) graph.setEdge(from, to);
  return graphlib.alg
    .components(graph)
    .sort((a, b) => b.length - a.length)
    .map((members) =>
      layoutFlow(
        members,
        inside.filter(({ from }) => members.includes(from)),
      ),
    );
}

/** Puts flows side by side while they fit the width. Gives their offsets, and the height of them all. */
function shelve(flows: Flow[], width: number): { placed: (Point & { flow: Flow })[]; height: number } {
  let [x, y, height] = [0, 0, 0];
  const placed = flows.map((flow) => {
    if (x + flow.width > width) [x, y] = [0, height + gap.y];
    const place = { flow, x, y };
    x += flow.width + gap.x;
    height = Math.max(height, y + flow.height);
    return place;
  });
  return { placed, height };
}

/** One band for each manager, from top to bottom. All share one grid of columns, whose gaps are free for edges. */
export function layoutMap(shape: Shape): MapLayout {
  const managers = managersOf(shape);
  const members = Map.groupBy(managers.keys(), (id) => managers.get(id));
  const groups = bandOrder(managers, shape.edges).map((manager) => ({
    manager,
    flows: flowsOf(members.get(manager) ?? [], shape.edges),
  }));
  const widths = groups.flatMap(({ flows }) => flows.map((flow) => flow.width));
  const inner = Math.max(leastColumns * columnPitch - gap.x, ...widths);
  const width = inner + 2 * padding.x;

  const places = new Map<string, { corner: Point; band: Band; below: number }>();
  const passes = new Map<string, Point[]>();
  let top = 0;
  const bands = groups.map(({ manager, flows }): Band => {
    const { placed, height } = shelve(flows, inner);
    const band = { manager, x: 0, y: top, width, height: padding.top + height + padding.bottom, nodes: new Map() };
    for (const { flow, ...offset } of placed) {
      const move = ({ x, y }: Point): Point => ({ x: padding.x + offset.x + x, y: top + padding.top + offset.y + y });
      const below = move({ x: 0, y: flow.height }).y;
      for (const [id, corner] of flow.nodes) {
        band.nodes.set(id, move(corner));
        places.set(id, { corner: move(corner), band, below });
      }
      for (const [id, points] of flow.passes) passes.set(id, points.map(move));
    }
    top += band.height + bandGap;
    return band;
  });

  const paths = new Map<string, string>();
  const around: Detour[] = [];
  for (const edge of shape.edges) {
    const [from, to] = [places.get(edge.from), places.get(edge.to)];
    if (!from || !to) continue;
    const { band } = from;
    if (band === to.band && to.corner.x > from.corner.x) {
      paths.set(edge.id, drawForward(from.corner, to.corner, passes.get(edge.id) ?? []));
      continue;
    }
    const between = { top: to.band.y > band.y ? band.y + band.height : band.y - bandGap, height: bandGap };
    const strip = band === to.band ? { top: from.below, height: gap.y } : between;
    around.push({ id: edge.id, start: exitOf(from.corner), end: entryOf(to.corner), strip });
  }
  const detours = routeDetours(around);
  for (const [id, corners] of detours) paths.set(id, drawCorners(corners));
  return { width, height: Math.max(0, top - bandGap), bands, paths, detours };
}
