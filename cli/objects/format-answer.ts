import { stringify } from "yaml";
import { valueAt } from "../../common/field-changes.ts";
import { formatTable } from "../output/table.ts";
import { type Input, kebab } from "./field-options.ts";

const MOST_COLUMNS = 7;
const MESSAGE_COLUMNS = ["id", "queue", "state", "arrivedAt", "label", "body", "size"];

function rowsOf({ nextCursor, ...answer }: Input): Input[] | undefined {
  const lists = Object.values(answer).filter((value) => Array.isArray(value));
  const [rows] = lists;
  const alone = Object.keys(answer).length === 1 || nextCursor !== undefined;
  return alone && lists.length === 1 && rows?.every((row) => typeof row === "object") ? rows : undefined;
}

/** A list becomes a table, and anything else YAML. */
export function formatAnswer(answer: Input, preferred?: string[]): string {
  const rows = rowsOf(answer);
  if (!rows) return stringify(answer, { lineWidth: 0 }).trimEnd();
  const more = answer.nextCursor ? `\nThere is more: add --cursor '${answer.nextCursor}'` : "";
  const [first] = rows;
  if (!first) return `None.${more}`;
  const plainKeys = Object.keys(first).filter((key) => first[key] === null || typeof first[key] !== "object");
  const columns = preferred ?? ("messages" in answer ? MESSAGE_COLUMNS : plainKeys.slice(0, MOST_COLUMNS));
  const heading = columns.map((column) => kebab(column.split(".").at(-1) ?? "").toUpperCase());
  return formatTable([heading, ...rows.map((row) => columns.map((column) => valueAt(row, column.split("."))))]) + more;
}
