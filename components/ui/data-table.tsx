"use client";

import Link from "next/link";
import { type MouseEvent, type ReactNode, useState } from "react";
import { Button } from "./button.tsx";
import { Checkbox } from "./checkbox.tsx";
import { cn } from "./cn.ts";
import { EmptyList } from "./empty-state.tsx";
import { formatCount } from "./format.ts";
import { holdRows } from "./hold-rows.ts";
import { LoadMore, type Paging } from "./load-more.tsx";

const hiddenBelow = { sm: "max-sm:hidden", md: "max-md:hidden", xl: "max-xl:hidden" };

export interface Column<Row> {
  header: string;
  cell: (row: Row) => ReactNode;
  align?: "right";
  /** Leaves the column out on narrower screens. */
  hideBelow?: keyof typeof hiddenBelow;
  /** Gives the header to screen readers only, for a column of buttons. */
  unlabelled?: boolean;
  className?: string;
}

interface DataTableProps<Row> {
  label: string;
  columns: Column<Row>[];
  rows: readonly Row[];
  rowKey: (row: Row) => string;
  /** Makes the first cell a link, and the whole row follow it. */
  rowHref?: (row: Row) => string;
  /** The same for a row that opens in place. */
  onRowOpen?: (row: Row) => void;
  activeKey?: string;
  /** Adds checkboxes, and these actions while any is ticked. */
  bulkActions?: (selected: Row[], clear: () => void) => ReactNode;
  paging?: Paging;
  empty?: ReactNode;
}

function cellClasses<Row>({ align, hideBelow, className }: Column<Row>): string {
  return cn(
    "px-1.5 first:pl-3 last:pr-3 sm:px-3 sm:first:pl-4 sm:last:pr-4",
    align === "right" && "text-right tabular-nums",
    hideBelow && hiddenBelow[hideBelow],
    className,
  );
}

function openRow({ target, currentTarget }: MouseEvent<HTMLElement>): void {
  // Clicks in a row's menus and dialogs also bubble here, through their portals.
  if (!(target instanceof Element) || !currentTarget.contains(target)) return;
  if (target.closest("a, button, input, select, label") || getSelection()?.toString()) return;
  currentTarget.querySelector<HTMLElement>("[data-opens-row]")?.click();
}

export function DataTable<Row>({
  label,
  columns,
  rows: latest,
  rowKey,
  rowHref,
  onRowOpen,
  activeKey,
  bulkActions,
  paging,
  empty,
}: DataTableProps<Row>): ReactNode {
  const [selection, setSelection] = useState<{ keys: Set<string>; held: readonly Row[] } | null>(null);
  const rows = selection ? holdRows(selection.held, latest, rowKey) : latest;
  const isSelected = (row: Row): boolean => selection?.keys.has(rowKey(row)) ?? false;
  const selected = rows.filter(isSelected);
  const select = (next: readonly Row[]): void =>
    setSelection(next.length > 0 ? { keys: new Set(next.map(rowKey)), held: rows } : null);

  function opener(row: Row, content: ReactNode): ReactNode {
    const props = {
      "data-opens-row": true,
      className: "block max-w-full truncate text-left font-medium outline-offset-2 hover:text-accent",
      children: content,
    };
    if (rowHref) return <Link href={rowHref(row)} prefetch={false} {...props} />;
    return onRowOpen ? <button type="button" onClick={() => onRowOpen(row)} {...props} /> : content;
  }

  if (rows.length === 0 && !paging?.hasNextPage) {
    return empty ?? <EmptyList>Nothing to show.</EmptyList>;
  }
  return (
    <div className="min-w-0">
      <section
        aria-label={`${label} table`}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must be reachable by keyboard.
        tabIndex={0}
        className="relative overflow-x-auto rounded-lg border bg-surface"
      >
        <table aria-label={label} className="w-full whitespace-nowrap text-left">
          <thead>
            <tr className="h-9 text-muted text-xs">
              {bulkActions && (
                <th scope="col" className="w-8 pr-1 pl-3 sm:pl-4">
                  <span className="sr-only">Selected</span>
                  <Checkbox
                    aria-label="Select all"
                    value={selected.length > 0}
                    mixed={selected.length > 0 && selected.length < rows.length}
                    onChange={(all) => select(all ? rows : [])}
                  />
                </th>
              )}
              {columns.map((column) => (
                <th
                  key={column.header}
                  scope="col"
                  className={cn(cellClasses(column), "font-medium", column.unlabelled && "w-px")}
                >
                  <span className={cn(column.unlabelled && "sr-only")}>{column.header}</span>
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map((row) => (
              <tr
                key={rowKey(row)}
                onClick={openRow}
                aria-current={rowKey(row) === activeKey || undefined}
                className={cn(
                  "h-10 border-t",
                  (rowHref || onRowOpen) && "cursor-pointer",
                  isSelected(row) || rowKey(row) === activeKey ? "bg-accent-soft" : "hover:bg-subtle/50",
                )}
              >
                {bulkActions && (
                  <td className="pr-1 pl-3 sm:pl-4">
                    <Checkbox
                      aria-label={`Select ${rowKey(row)}`}
                      value={isSelected(row)}
                      onChange={(ticked) =>
                        select(ticked ? [...selected, row] : selected.filter((other) => other !== row))
                      }
                    />
                  </td>
                )}
                {columns.map((column, index) => (
                  <td
                    key={column.header}
                    className={cn(
                      "max-w-40 truncate py-1 sm:max-w-sm",
                      index === 0 && "max-sm:w-full max-sm:min-w-28 max-sm:max-w-0",
                      cellClasses(column),
                    )}
                  >
                    {index === 0 ? opener(row, column.cell(row)) : column.cell(row)}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </section>
      {paging && <LoadMore paging={paging} className="mx-auto mt-3 flex" />}
      {selection && (
        <div className="overlay sticky bottom-4 z-20! mx-auto mt-3 flex w-fit flex-wrap items-center gap-2 py-2 pr-2 pl-4">
          <p role="status" className="mr-2 font-medium">
            {formatCount(selected.length)} selected{" "}
            <span className="font-normal text-muted max-sm:hidden">· list held still</span>
          </p>
          {bulkActions?.(selected, () => select([]))}
          <Button size="sm" variant="ghost" onClick={() => select([])}>
            Clear
          </Button>
        </div>
      )}
    </div>
  );
}
