import * as fc from "fast-check";
import { expect, test } from "vitest";
import { alertsBand, layoutMap } from "./layout-map.ts";
import { nodeSize, type Shape } from "./map-data.ts";

/** From links such as "orders@main on-order@main". A name with no manager is an endpoint. */
function shape(links: string[], lone: string[] = []): Shape {
  const edges = links.map((id) => ({ id, from: id.split(" ")[0] as string, to: id.split(" ")[1] as string }));
  const ids = new Set([...edges.flatMap(({ from, to }) => [from, to]), ...lone]);
  return {
    edges,
    nodes: [...ids].map((id) => ({
      id,
      kind: id.startsWith("alert") ? "alert" : "queue",
      manager: id.split("@")[1] ?? "",
    })),
  };
}

test("each manager has a band, read from left to right, and an endpoint stands by its caller", () => {
  const { bands } = layoutMap(
    shape(["in@EDGE shop", "q@main t@main", "t@main out@main", "out@main in@EDGE"], ["spare"]),
  );

  expect(bands.map(({ manager, nodes }) => [manager, ...nodes.keys()])).toEqual([
    ["main", "q@main", "t@main", "out@main"],
    ["EDGE", "in@EDGE", "shop"],
    ["", "spare"],
  ]);
});

test("an endpoint that only alerts call stands with them, and not among the unused", () => {
  const { bands } = layoutMap(shape(["alert1 pager", "alert2 shop", "t@main shop"], ["spare"]));

  expect(Object.fromEntries(bands.map(({ manager, nodes }) => [manager, [...nodes.keys()].sort()]))).toEqual({
    main: ["shop", "t@main"],
    [alertsBand]: ["alert1", "alert2", "pager"],
    "": ["spare"],
  });
});

test("on two-way routes, no two lines run on top of each other", () => {
  const link = (from: string, to: string) => [`x${to}@${from} s${to}@${from}`, `s${to}@${from} r${from}@${to}`];
  const { detours } = layoutMap(
    shape([link("main", "A"), link("A", "main"), link("main", "B"), link("B", "main")].flat()),
  );
  const lines = [...detours].flatMap(([id, points]) =>
    points.slice(1).map((to, at) => ({ id, from: points[at] ?? to, to })),
  );
  type Line = (typeof lines)[number];
  const shared = (a: Line, b: Line, along: "x" | "y", across: "x" | "y") =>
    new Set([a.from, a.to, b.from, b.to].map((point) => point[across])).size === 1 &&
    Math.max(a.from[along], a.to[along]) >= Math.min(b.from[along], b.to[along]) &&
    Math.max(b.from[along], b.to[along]) >= Math.min(a.from[along], a.to[along]);

  expect(detours.size).toBe(4);
  for (const a of lines)
    expect(lines.filter((b) => a.id !== b.id && (shared(a, b, "x", "y") || shared(a, b, "y", "x")))).toEqual([]);
});

test("lone queues fill rows, instead of one long column", () => {
  const queues = Array.from({ length: 80 }, (_, index) => `q${index}@main`);
  const { width, height } = layoutMap(shape([], queues));

  expect(height / width).toBeLessThan(1.2);
});

test("any graph, with loops too, is laid out the same each time, with every edge and no overlap", () => {
  const name = fc.nat(14).map((number) => `n${number}@${["a", "b"][number % 2]}`);
  const link = fc.uniqueArray(name, { minLength: 2, maxLength: 2 }).map((ends) => ends.join(" "));
  fc.assert(
    fc.property(fc.uniqueArray(link, { maxLength: 30, size: "max" }), (links) => {
      const layout = layoutMap(shape(links));
      const corners = layout.bands.flatMap(({ nodes }) => [...nodes.values()]);

      expect(layoutMap(shape(links))).toEqual(layout);
      expect(new Set(layout.paths.keys())).toEqual(new Set(links));
      expect([...layout.paths.values()].join()).not.toContain("NaN");
      for (const a of corners) {
        const touching = corners.filter(
          (b) => Math.abs(a.x - b.x) < nodeSize.width && Math.abs(a.y - b.y) < nodeSize.height,
        );
        expect(touching).toEqual([a]);
      }
    }),
    { seed: 1 },
  );
});
