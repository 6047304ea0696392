/** Whole sentences, such as a stored detail, as a clause of a longer one. */
export function clause(sentences: string): string {
  const parts = sentences.replace(/\.$/, "").split(". ");
  return parts.map((part) => part.replace(/^[A-Z](?=[a-z ])/, (first) => first.toLowerCase())).join("; ");
}

const list = new Intl.ListFormat("en-GB");
const MOST_LISTED = 3;

export function joined(items: string[]): string {
  return list.format(items);
}

/** The first few, and how many more there are, with `unlisted` that are not among the items. */
export function listed(items: string[], unlisted = 0): string {
  const more = Math.max(0, items.length - MOST_LISTED) + unlisted;
  return joined(more > 0 ? [...items.slice(0, MOST_LISTED), `${formatCount(more)} more`] : items);
}

export function quoted(names: string[]): string {
  return listed(names.map((name) => `"${name}"`));
}

export function times(count: number): string {
  return ["once", "twice", "three times", "four times", "five times"][count - 1] ?? `${count} times`;
}

export function formatCount(count: number): string {
  return count.toLocaleString("en-GB");
}
