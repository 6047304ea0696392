import type { Outputs } from "../../client/index.ts";
import { counted } from "../../common/counted.ts";
import { connect } from "../connect.ts";
import { interrupted } from "../interrupted.ts";
import { oneLine, printJson, printText, tell } from "../output/print.ts";
import { Progress } from "../output/progress.ts";

export interface FindOptions {
  max: number;
  json?: boolean;
}

const MOST_PER_PAGE = 200;

function excerptOf({ match, bodyStart }: Outputs["browsing"]["search"]["messages"][number]): string | undefined {
  return match ? `${match.header ?? match.in}: ${match.before}${match.text}${match.after}` : bodyStart;
}

/** Prints what it finds as it goes, the newest first. An interruption ends it, and says how far it came. */
export async function find(text: string, { max, json }: FindOptions): Promise<void> {
  const { api } = connect();
  const signal = interrupted();
  const print = (found: object, ...cells: (string | undefined)[]): Promise<void> =>
    json ? printJson(found) : printText(oneLine(cells.filter(Boolean).join("  ")));
  const progress = new Progress();
  let [found, examined, reached] = [0, 0, ""];
  let cursor: string | null | undefined;
  do {
    const limit = Math.min(max - found, MOST_PER_PAGE);
    const page = await api.browsing.search.query({ text, cursor, limit, bodies: false, bodyStarts: true });
    if (page.messages.length > 0) progress.clear();
    for (const message of page.messages) {
      const { sentAt, id, queue, state, label } = message;
      await print({ message }, sentAt, id, queue, state, label, excerptOf(message));
    }
    found += page.messages.length;
    examined += page.examined;
    if (page.searchedTo) reached = `, back to ${page.searchedTo}`;
    cursor = page.nextCursor;
    progress.show(`Looked at ${counted(examined, "message")}${reached}.`);
  } while (cursor && found < max && !signal.aborted);
  progress.clear();

  const { refusals, nextCursor } = await api.refusals.list.query({ text, limit: Math.min(max, MOST_PER_PAGE) });
  for (const refusal of refusals) {
    const { at, id, queue, status, cause } = refusal;
    await print({ refusal }, at, id, queue ?? undefined, `refused with ${status}`, cause);
  }
  for (const object of (await api.monitoring.search.query({ text })).results)
    await print({ object }, object.kind, [object.name, object.manager].filter(Boolean).join("@"));
  const refused = `${nextCursor ? "more than " : ""}${counted(refusals.length, "refused request")}`;
  tell(
    `Found ${found.toLocaleString("en-GB")} of ${counted(examined, "message")}${cursor ? `${reached}, where it stopped` : ""}, and ${refused}.`,
  );
}
