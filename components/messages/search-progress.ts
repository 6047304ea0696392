import type { Outputs } from "../api/trpc.ts";
import { pluralise } from "../ui/format.ts";

export type SearchPage = Outputs["browsing"]["search"];

/** How many rows a search looks for before it waits to be asked for more. It is also the API's size of a page. */
export const rowsAtATime = 50;
/** A search that reads at most this many messages that do not match is cheap enough to repeat on every refresh. */
const mostInVain = 2000;

export function examinedIn(pages: SearchPage[]): number {
  return pages.reduce((sum, { examined }) => sum + examined, 0);
}

/** Whether these pages cost too much to read again unasked. The server cuts a page short when it has cost too much. */
export function isDeep(pages: SearchPage[]): boolean {
  const found = pages.reduce((sum, { messages }) => sum + messages.length, 0);
  const cutShort = pages.some(({ messages, nextCursor }) => nextCursor !== null && messages.length < rowsAtATime);
  return cutShort || examinedIn(pages) - found > mostInVain;
}

/** `paused`: it has found enough for now. `stopped`: by the person, or by a failure. */
export type SearchPhase = "searching" | "paused" | "stopped" | "finished";

export function describeProgress(phase: SearchPhase, pages: SearchPage[]): string {
  const count = pluralise(examinedIn(pages), "message");
  if (phase === "finished") return `Looked at ${count}, to the end.`;
  if (pages.length === 0) return "Searching…";
  const reached = pages.findLast(({ searchedTo }) => searchedTo)?.searchedTo;
  const soFar = `${count}${reached ? `, back to ${reached}` : ""}.`;
  return `${{ searching: "Searching… Looked at", paused: "Looked at", stopped: "Stopped after" }[phase]} ${soFar}`;
}
