import type { Outputs } from "../api/trpc.ts";

export type Change = Outputs["queues"]["changes"]["changes"][number];

export function authorOf({ author, authorType }: Change): string {
  return authorType === "token" || authorType === "customer" ? `the ${authorType} "${author}"` : author;
}

/**
 * Who gave a setting its present value, among changes that are listed newest first. If that cannot be told, it lists
 * everybody who may have: a change does not say which secret it touched, and not every field of a form is a setting.
 */
export function authorsOf(changes: Change[], setting: string): string[] {
  const overlaps = (path: string): boolean => `${path}.`.startsWith(`${setting}.`) || setting.startsWith(`${path}.`);
  const last = changes.findIndex(({ fields }) => fields.some(({ path }) => overlaps(path.join("."))));
  // An endpoint's header values are among its secrets.
  const mayHave = ({ secretsChanged }: Change, at: number): boolean =>
    last < 0 || at === last || (at < last && secretsChanged && setting === "headers");
  return [...new Set(changes.filter(mayHave).map(authorOf))];
}
