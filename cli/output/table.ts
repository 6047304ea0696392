import { oneLine } from "./print.ts";

const WIDEST_CELL = 70;

function cellOf(value: unknown): string {
  const text = value === null || value === undefined || value === "" ? "-" : oneLine(`${value}`.slice(0, 200));
  return text.length > WIDEST_CELL ? `${text.slice(0, WIDEST_CELL - 1)}…` : text;
}

/** Aligns the columns. The last is neither padded nor cut. */
export function formatTable(rows: unknown[][]): string {
  const cells = rows.map((row) =>
    row.map((value, index) => (index === row.length - 1 && value ? oneLine(`${value}`) : cellOf(value))),
  );
  const widths = cells[0]?.map((_, index) => cells.reduce((most, row) => Math.max(most, row[index]?.length ?? 0), 0));
  const line = (row: string[]): string =>
    row.map((cell, index) => (index === row.length - 1 ? cell : cell.padEnd(widths?.[index] ?? 0))).join("  ");
  return cells.map(line).join("\n");
}
