import { gap, nodeSize, type Point } from "./map-data.ts";

const cornerRadius = 8;

function leaving({ x, y }: Point): Point {
  return { x: x + nodeSize.width, y: y + nodeSize.height / 2 };
}

function entering({ x, y }: Point): Point {
  return { x, y: y + nodeSize.height / 2 };
}

/** An SVG path to a node further right: level through the columns that it passes, and curved between them. */
export function drawForward(from: Point, to: Point, passes: Point[]): string {
  let at = leaving(from);
  const curveTo = ({ x, y }: Point): string => `C${(at.x + x) / 2} ${at.y} ${(at.x + x) / 2} ${y} ${x} ${y}`;
  let path = `M${at.x} ${at.y}`;
  for (const pass of passes) {
    path += `${curveTo(pass)}h${nodeSize.width}`;
    at = { x: pass.x + nodeSize.width, y: pass.y };
  }
  return path + curveTo(entering(to));
}

function beside(corner: Point, towards: Point): string {
  const [across, down] = [towards.x - corner.x, towards.y - corner.y];
  const reach = Math.min(cornerRadius, Math.abs(across + down) / 2);
  return `${corner.x + Math.sign(across) * reach} ${corner.y + Math.sign(down) * reach}`;
}

/** An SVG path to anywhere. It keeps to the gaps between columns, and crosses them at `y`, so it meets no node. */
export function drawDetour(from: Point, to: Point, y: number): string {
  const [start, end] = [leaving(from), entering(to)];
  // Edges that climb keep apart from those that fall.
  const inset = gap.x * (end.y < start.y ? 0.75 : 0.5);
  const [out, back] = [start.x + inset, end.x - inset];
  const corners = [
    { x: out, y: start.y },
    { x: out, y },
    { x: back, y },
    { x: back, y: end.y },
  ];
  const turns = corners.map(
    (corner, index) =>
      `L${beside(corner, corners[index - 1] ?? start)}Q${corner.x} ${corner.y} ${beside(corner, corners[index + 1] ?? end)}`,
  );
  return `M${start.x} ${start.y}${turns.join("")}L${end.x} ${end.y}`;
}
