const units = { d: 86_400, h: 3600, m: 60, s: 1 };

/** As people type them: "5s, 2m, 1h", or "none". */
export function writeDelays(delaysSeconds: number[]): string {
  const written = delaysSeconds.map((seconds) => {
    const [unit, size] = Object.entries(units).find(([, size]) => seconds > 0 && seconds % size === 0) ?? ["s", 1];
    return `${seconds / size}${unit}`;
  });
  return written.join(", ") || "none";
}

/** Blank text leaves the policy at its default. Throws if a wait cannot be read. */
export function readDelays(text: string): { delaysSeconds?: number[] } {
  const typed = text.trim().toLowerCase();
  if (typed === "") return {};
  if (typed === "none") return { delaysSeconds: [] };
  const waits = typed
    .split(",")
    .map((wait) => wait.trim())
    .filter(Boolean);
  const delaysSeconds = waits.map((wait) => {
    const [, amount, unit = "s"] = /^(\d+(?:\.\d+)?) *(d|h|m|min|s)?$/.exec(wait) ?? [];
    if (!amount) throw new Error(`"${wait}" is not a wait. Write the retries as 30s, 5m, 2h, 1d.`);
    return Number(amount) * units[unit[0] as keyof typeof units];
  });
  return { delaysSeconds };
}
