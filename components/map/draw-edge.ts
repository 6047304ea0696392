import { nodeSize, type Point } from "./map-data.ts";
import { entryOf, exitOf } from "./route-detours.ts";

const cornerRadius = 8;

/** An SVG path to a node further right: level through the columns that it passes, and curved between them. */
export function drawForward(from: Point, to: Point, passes: Point[]): string {
  let at = exitOf(from);
  const curveTo = ({ x, y }: Point): string => `C${(at.x + x) / 2} ${at.y} ${(at.x + x) / 2} ${y} ${x} ${y}`;
  let path = `M${at.x} ${at.y}`;
  for (const pass of passes) {
    path += `${curveTo(pass)}h${nodeSize.width}`;
    at = { x: pass.x + nodeSize.width, y: pass.y };
  }
  return path + curveTo(entryOf(to));
}

function beside(corner: Point, towards: Point): string {
  const [across, down] = [towards.x - corner.x, towards.y - corner.y];
  const reach = Math.min(cornerRadius, Math.abs(across + down) / 2);
  return `${corner.x + Math.sign(across) * reach} ${corner.y + Math.sign(down) * reach}`;
}

/** An SVG path along level and upright lines, with rounded corners. */
export function drawCorners(points: Point[]): string {
  const steps = points.map((point, index) => {
    const [before, after] = [points[index - 1], points[index + 1]];
    if (!before || !after) return `${before ? "L" : "M"}${point.x} ${point.y}`;
    return `L${beside(point, before)}Q${point.x} ${point.y} ${beside(point, after)}`;
  });
  return steps.join("");
}
