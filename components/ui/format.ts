const whole = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });
const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });
const short = new Intl.NumberFormat("en", { maximumFractionDigits: 1 });

export function formatCount(count: number): string {
  return whole.format(count);
}

/** Three digits at most, for rates and axes: 0.25, 12.3K. */
export function formatCompact(value: number): string {
  return compact.format(value);
}

export function pluralise(count: number, noun: string, plural = `${noun}s`): string {
  return `${formatCount(count)} ${count === 1 ? noun : plural}`;
}

export function formatBytes(bytes: number): string {
  const units = ["B", "KiB", "MiB", "GiB", "TiB"];
  const power = Math.max(
    0,
    units.findLastIndex((_, index) => bytes >= 1024 ** index),
  );
  return `${short.format(bytes / 1024 ** power)} ${units[power]}`;
}

/** The whole days, hours, minutes and seconds in a span, from the largest that is not zero. */
function spanParts(seconds: number): string[] {
  const parts = Object.entries({
    d: Math.floor(seconds / 86_400),
    h: Math.floor(seconds / 3600) % 24,
    min: Math.floor(seconds / 60) % 60,
    s: seconds % 60,
  });
  return parts.slice(parts.findIndex(([, amount]) => amount > 0)).map(([unit, amount]) => `${amount} ${unit}`);
}

export function formatDuration(ms: number): string {
  if (ms < 10) return `${short.format(ms)} ms`;
  if (ms < 999.5) return `${whole.format(ms)} ms`;
  if (ms < 59_950) return `${short.format(ms / 1000)} s`;
  return spanParts(Math.round(ms / 1000))
    .slice(0, 2)
    .filter((part) => !part.startsWith("0"))
    .join(" ");
}

/** For the time between two readings of a clock that counts whole milliseconds, where 0 does not mean none. */
export function formatElapsed(ms: number): string {
  return ms < 1 ? "under 1 ms" : formatDuration(ms);
}

export function formatRelative(at: number, now: number): string {
  const seconds = Math.floor(Math.abs(at - now) / 1000);
  if (seconds < 2) return "just now";
  const [span] = spanParts(seconds);
  return at > now ? `in ${span}` : `${span} ago`;
}

const exact = new Intl.DateTimeFormat("en-GB", {
  day: "numeric",
  month: "short",
  year: "numeric",
  hour: "2-digit",
  minute: "2-digit",
  second: "2-digit",
  fractionalSecondDigits: 3,
  timeZoneName: "short",
});

/** To the millisecond, in the reader's time zone. */
export function formatExactTime(at: string | number): string {
  return exact.format(new Date(at));
}
