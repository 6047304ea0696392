import type { Outputs } from "../api/trpc.ts";

export type Change = Outputs["queues"]["changes"]["changes"][number];

export function authorOf({ author, authorType }: Change): string {
  return authorType === "token" ? `the token "${author}"` : author;
}

/**
 * Who gave a setting its present value, among changes that are listed newest first. A change of a secret does not say
 * which one, and some fields of a form are no setting of their own, so then it is all who may have.
 */
export function authorsOf(changes: Change[], setting: string): string[] {
  const overlaps = (path: string): boolean => `${path}.`.startsWith(`${setting}.`) || setting.startsWith(`${path}.`);
  const last = changes.find(({ fields }) => fields.some(({ path }) => overlaps(path.join("."))));
  return [...new Set((last ? [last] : changes).map(authorOf))];
}
