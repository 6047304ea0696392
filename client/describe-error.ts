/** More characters than the server keeps, so that the server makes the visible cut and marks it with an ellipsis. */
const LONGEST = 1000;

function textOf(thrown: unknown): string {
  if (thrown instanceof Error) return thrown.name === "Error" ? thrown.message : `${thrown.name}: ${thrown.message}`;
  return typeof thrown === "object" ? JSON.stringify(thrown) : String(thrown);
}

/** Whatever a handler threw, as text of bounded length. An error's cause is added, since "fetch failed" says little. */
export function describeError(thrown: unknown): string {
  try {
    const cause = thrown instanceof Error && thrown.cause !== undefined ? ` (${textOf(thrown.cause)})` : "";
    return `${textOf(thrown)}${cause}`.slice(0, LONGEST);
  } catch {
    return "The handler threw a value that cannot be written as text.";
  }
}
