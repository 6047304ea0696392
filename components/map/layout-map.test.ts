import * as fc from "fast-check";
import { expect, test } from "vitest";
import { layoutMap } from "./layout-map.ts";
import { nodeSize, type Shape } from "./map-data.ts";

/** From links such as "orders@main on-order@main". A name with no manager is an endpoint. */
function shape(links: string[], lone: string[] = []): Shape {
  const edges = links.map((id) => ({ id, from: id.split(" ")[0] as string, to: id.split(" ")[1] as string }));
  const ids = new Set([...edges.flatMap(({ from, to }) => [from, to]), ...lone]);
  return { edges, nodes: [...ids].map((id) => ({ id, manager: id.split("@")[1] ?? "" })) };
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
      expect([...layout.paths.keys()]).toEqual(links);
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
