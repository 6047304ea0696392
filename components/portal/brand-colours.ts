type Rgb = number[];

const [BLACK, WHITE] = ["#000000", "#ffffff"];
/** In each theme: the page's surface, and the background of app/globals.css on which text is hardest to read. */
const LIGHT = { surface: WHITE, hardest: "#eff1f5", towards: BLACK };
const DARK = { surface: "#13161b", hardest: "#21262e", towards: WHITE };
/** WCAG asks for 4.5. The rest is for a button under the pointer, which is a little fainter. */
const READABLE = 5.2;

function parse(hex: string): Rgb {
  return [1, 3, 5].map((at) => Number.parseInt(hex.slice(at, at + 2), 16));
}

function mix(from: string, to: string, share: number): string {
  const target = parse(to);
  const parts = parse(from).map((part, at) => Math.round(part + ((target[at] as number) - part) * share));
  return `#${parts.map((part) => part.toString(16).padStart(2, "0")).join("")}`;
}

function luminance(hex: string): number {
  const [red = 0, green = 0, blue = 0] = parse(hex)
    .map((part) => part / 255)
    .map((part) => (part <= 0.04045 ? part / 12.92 : ((part + 0.055) / 1.055) ** 2.4));
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}

export function contrast(one: string, other: string): number {
  const ratio = (luminance(one) + 0.05) / (luminance(other) + 0.05);
  return Math.max(ratio, 1 / ratio);
}

function accentOn({ surface, hardest, towards }: typeof LIGHT, colour: string): { accent: string; soft: string } {
  const soft = mix(surface, colour, 0.08);
  let accent = colour;
  for (let step = 1; Math.min(contrast(accent, hardest), contrast(accent, soft)) < READABLE; step++)
    accent = mix(colour, towards, step / 50);
  return { accent, soft };
}

/** The theme's variables for a brand's colour, which is darkened or lightened just until text in it or on it can be read. */
export function brandColours(colour: string): Record<`--color-${string}`, string> {
  const [light, dark] = [accentOn(LIGHT, colour), accentOn(DARK, colour)];
  return {
    "--color-accent": `light-dark(${light.accent}, ${dark.accent})`,
    "--color-accent-soft": `light-dark(${light.soft}, ${dark.soft})`,
  };
}
