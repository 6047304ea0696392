import type { ReactNode } from "react";
import { type Tone, tones } from "../ui/tone.ts";
import type { MapLayout } from "./layout-map.ts";
import type { FlowMap, MapEdge, MapNode } from "./map-data.ts";

const edgeTones = ["neutral", "accent", "warning", "danger"] as const satisfies Tone[];

/** Where an edge has no count of its own, the counts at its ends can still show that it is idle. */
function toneOf(edge: MapEdge, from: MapNode | undefined, to: MapNode | undefined): (typeof edgeTones)[number] {
  if (to?.health === "warning" || to?.health === "danger") return to.health;
  const rates = [edge.perSecond, from?.perSecond, to?.perSecond].filter((rate) => typeof rate === "number");
  return rates.includes(0) ? "neutral" : "accent";
}

interface MapEdgesProps {
  map: FlowMap;
  layout: MapLayout;
  /** The node under the pointer or the focus, whose edges stand out. */
  active: string | null;
}

export function MapEdges({ map, layout, active }: MapEdgesProps): ReactNode {
  const nodes = new Map(map.nodes.map((node) => [node.id, node]));
  return (
    <svg aria-hidden width={layout.width} height={layout.height} fill="none" className="absolute overflow-visible">
      {edgeTones.map((tone) => (
        <marker key={tone} id={`arrow-${tone}`} markerUnits="userSpaceOnUse" refX={6} overflow="visible">
          <path d="M0 -3.5L7 0L0 3.5z" fill={tones[tone].colour} />
        </marker>
      ))}
      {map.edges.map((edge) => {
        const { id, from, to, type, rules } = edge;
        const tone = toneOf(edge, nodes.get(from), nodes.get(to));
        const lit = active === from || active === to;
        return (
          <path
            key={id}
            d={layout.paths.get(id)}
            stroke={tones[tone].colour}
            strokeWidth={lit ? 2.25 : 1.25}
            strokeDasharray={tone === "neutral" ? "3 3" : undefined}
            opacity={active && !lit ? 0.25 : 1}
            markerEnd={`url(#arrow-${tone})`}
            pointerEvents="stroke"
          >
            <title>{rules.length > 0 ? `${type}, by ${rules.join(", ")}` : type}</title>
          </path>
        );
      })}
    </svg>
  );
}
