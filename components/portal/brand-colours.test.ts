import * as fc from "fast-check";
import { expect, test } from "vitest";
import { brandColours, contrast } from "./brand-colours.ts";

const pairOf = (value = ""): string[] => value.match(/#\w{6}/g) ?? [];

test("contrast is WCAG's", () => {
  expect(contrast("#000000", "#ffffff")).toBeCloseTo(21);
  expect(contrast("#ffffff", "#767676")).toBeCloseTo(4.54);
});

test("whatever the colour, links and buttons can be read in both themes", () => {
  const backgrounds = [
    ["#ffffff", "#f7f8fa", "#eff1f5"],
    ["#0c0e12", "#13161b", "#21262e"],
  ];
  const colours = fc.integer({ min: 0, max: 0xffffff }).map((value) => `#${value.toString(16).padStart(6, "0")}`);
  const readable = fc.property(colours, (colour) => {
    const { "--color-accent": accents, "--color-accent-soft": softs } = brandColours(colour);
    for (const [theme, accent] of pairOf(accents).entries())
      for (const behind of [...(backgrounds[theme] ?? []), pairOf(softs)[theme] ?? ""])
        expect(contrast(accent, behind)).toBeGreaterThanOrEqual(4.5);
  });
  fc.assert(readable, { examples: [["#ffff00"], ["#000000"], ["#ffffff"]] });
});

test("a colour that can be read is left as it is", () => {
  expect(pairOf(brandColours("#5b21b6")["--color-accent"])[0]).toBe("#5b21b6");
});
