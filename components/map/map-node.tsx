import Link from "next/link";
import type { ComponentProps, ReactNode } from "react";
import { objectKinds, pageOf } from "../palette/object-kinds.ts";
import { severityTones, stateLabels } from "../status/status-badge.tsx";
import { cn } from "../ui/cn.ts";
import { formatCompact, pluralise } from "../ui/format.ts";
import { type Tone, tones } from "../ui/tone.ts";
import { type MapNode, nodeSize, type Point } from "./map-data.ts";

function troubleOf({ health, state }: MapNode): { tone: Tone; word: string } | undefined {
  return health === "ok" ? undefined : { tone: severityTones[health], word: stateLabels[state] };
}

function captionOf({ kind, detail, depth, subscriptions }: MapNode): string {
  if (depth) return `${formatCompact(depth)} waiting`;
  if (subscriptions !== null) return pluralise(subscriptions, "subscription");
  const telling = kind === "channel" || (kind === "queue" && detail !== "local");
  return telling ? detail : objectKinds[kind].label;
}

function formatRate(perSecond: number): string {
  return perSecond < 10 ? `${Math.round(perSecond * 60)}/min` : `${formatCompact(perSecond)}/s`;
}

type MapNodeLinkProps = { node: MapNode; at: Point } & Omit<ComponentProps<typeof Link>, "href">;

export function MapNodeLink({ node, at, ...handlers }: MapNodeLinkProps): ReactNode {
  const { kind, name, detail, health, summary, perSecond } = node;
  const { label, icon: Icon } = objectKinds[kind];
  const trouble = troubleOf(node);
  const tone = trouble && tones[trouble.tone];
  return (
    <Link
      {...handlers}
      href={pageOf(node)}
      prefetch={false}
      draggable={false}
      data-node={node.id}
      title={`${label} ${name} (${detail}). ${summary ?? ""}`.trim()}
      style={{ left: at.x, top: at.y, ...nodeSize }}
      className={cn(
        "pointer-events-auto absolute flex flex-col justify-center gap-0.5 rounded-lg border border-line-strong bg-raised px-2.5 shadow-xs hover:border-accent",
        health === "warning" && "border-warning bg-warning-soft",
        health === "danger" && "border-danger bg-danger-soft",
        health === "off" && "border-dashed",
      )}
    >
      <span className="flex items-center gap-1.5 font-medium">
        <Icon className={cn("size-3.5", kind === "queue" || kind === "topic" ? "text-accent" : "text-muted")} />
        <span className="truncate">{name}</span>
      </span>
      <span className="flex items-center justify-between gap-2 whitespace-nowrap text-muted text-xs tabular-nums">
        {tone ? (
          <span className={cn("flex min-w-0 items-center gap-1 font-medium", tone.text)}>
            <tone.icon className="size-3" />
            <span className="truncate">{trouble.word}</span>
          </span>
        ) : (
          <span className="truncate first-letter:uppercase">{captionOf(node)}</span>
        )}
        {perSecond !== null && <span>{formatRate(perSecond)}</span>}
      </span>
    </Link>
  );
}
