/** `next` if it leads to this origin, else the first page. Whole, because a path such as `//host` is another origin's. */
export function ownUrl(next: string, origin: string): string {
  const url = URL.canParse(next, origin) ? new URL(next, origin) : undefined;
  return url?.href.startsWith(`${origin}/`) ? url.href : `${origin}/`;
}
