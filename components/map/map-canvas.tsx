"use client";

import "@xyflow/react/base.css";
import { Background, Panel, ReactFlow, useReactFlow, ViewportPortal } from "@xyflow/react";
import { Maximize, Minus, Plus, Server } from "lucide-react";
import Link from "next/link";
import { type FocusEvent, Fragment, type ReactNode, useMemo, useRef, useState } from "react";
import { paths } from "../shell/paths.ts";
import { IconButton } from "../ui/button.tsx";
import { alertsBand, type Band, layoutMap } from "./layout-map.ts";
import { type FlowMap, type Point, shapeOf } from "./map-data.ts";
import { MapEdges } from "./map-edges.tsx";
import { MapNodeLink } from "./map-node.tsx";

const margin = 16;
/** Below this the names cannot be read, so a larger map opens at its top left corner instead of whole. */
const readableZoom = 0.8;
const leastZoom = 0.1;

function BandTitle({ band, onFocus }: { band: Band; onFocus: (event: FocusEvent) => void }): ReactNode {
  const { manager, y } = band;
  return (
    <h2 className="absolute left-11 whitespace-nowrap font-semibold" style={{ top: y + 8 }}>
      {manager && manager !== alertsBand ? (
        <Link
          href={paths.manager(manager)}
          prefetch={false}
          onFocus={onFocus}
          className="pointer-events-auto flex h-6 items-center gap-1.5 hover:text-accent"
        >
          <Server className="size-3.5 text-muted" />
          {manager}
        </Link>
      ) : manager ? (
        "Alerts"
      ) : (
        "Called by nothing shown here"
      )}
    </h2>
  );
}

export function MapCanvas({ map }: { map: FlowMap }): ReactNode {
  const flow = useReactFlow();
  const frame = useRef<HTMLElement>(null);
  const [fitted, setFitted] = useState(false);
  const [active, setActive] = useState<string | null>(null);
  const shape = JSON.stringify(shapeOf(map));
  const layout = useMemo(() => layoutMap(JSON.parse(shape)), [shape]);
  const nodes = new Map(map.nodes.map((node) => [node.id, node]));

  function fit(least: number): void {
    const { clientWidth = 0, clientHeight = 0 } = frame.current ?? {};
    const across = Math.min(1, (clientWidth - 2 * margin) / layout.width);
    const whole = Math.min(across, (clientHeight - 2 * margin) / layout.height);
    const zoom = whole >= least ? whole : Math.max(least, across);
    void flow.setViewport({ zoom, x: Math.max(margin, (clientWidth - layout.width * zoom) / 2), y: margin });
    setFitted(true);
  }

  /** Brings what the keyboard has reached into view. */
  function reveal({ currentTarget: link }: FocusEvent, { x, y }: Point): void {
    if (!frame.current || !link.matches(":focus-visible")) return;
    const { clientWidth, clientHeight } = frame.current;
    const { zoom, ...shift } = flow.getViewport();
    const within = (at: number, length: number, from: number, room: number): number =>
      Math.max(margin - at * zoom, Math.min(from, room - margin - (at + length) * zoom));
    void flow.setViewport({
      zoom,
      x: within(x, link.clientWidth, shift.x, clientWidth),
      y: within(y, link.clientHeight, shift.y, clientHeight),
    });
  }

  return (
    <section
      ref={frame}
      aria-label="Diagram"
      aria-busy={!fitted || undefined}
      className="relative min-h-80 flex-1 overflow-clip rounded-lg border bg-surface aria-busy:*:invisible"
    >
      <ReactFlow
        panOnScroll
        disableKeyboardA11y
        minZoom={leastZoom}
        onInit={() => fit(readableZoom)}
        className="absolute! overflow-clip! bg-transparent! [--xy-attribution-background-color:var(--color-surface)] [&_a[target]]:text-muted!"
      >
        <Background color="var(--color-line-strong)" bgColor="transparent" />
        <ViewportPortal>
          {layout.bands.map(({ manager, y, width, height }) => (
            <div key={manager} className="absolute rounded-xl border bg-canvas" style={{ top: y, width, height }} />
          ))}
          <MapEdges map={map} layout={layout} active={active} />
          {layout.bands.map((band) => (
            <Fragment key={band.manager}>
              <BandTitle band={band} onFocus={(event) => reveal(event, band)} />
              {Array.from(band.nodes, ([id, at]) => {
                const node = nodes.get(id);
                return (
                  node && (
                    <MapNodeLink
                      key={id}
                      node={node}
                      at={at}
                      onMouseEnter={() => setActive(id)}
                      onMouseLeave={() => setActive(null)}
                      onBlur={() => setActive(null)}
                      onFocus={(event) => {
                        setActive(id);
                        reveal(event, at);
                      }}
                    />
                  )
                );
              })}
            </Fragment>
          ))}
        </ViewportPortal>
        <Panel position="top-right" className="m-2! flex flex-col rounded-lg border bg-raised p-0.5 shadow-xs">
          <IconButton size="sm" label="Zoom in" icon={Plus} onClick={() => flow.zoomIn()} />
          <IconButton size="sm" label="Zoom out" icon={Minus} onClick={() => flow.zoomOut()} />
          <IconButton size="sm" label="Show it all" icon={Maximize} onClick={() => fit(leastZoom)} />
        </Panel>
      </ReactFlow>
    </section>
  );
}
