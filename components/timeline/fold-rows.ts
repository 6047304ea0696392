const longestUnfolded = 24;
const shownAtEachEnd = 4;

export type Folded<Row> = { row: Row } | { hidden: [Row, ...Row[]] };

/** Hides the middle of each long run of rows for which `keep` is false. */
export function foldRows<Row>(rows: Row[], keep: (row: Row) => boolean): Folded<Row>[] {
  const folded: Folded<Row>[] = [];
  const show = (shown: Row[]): number => folded.push(...shown.map((row) => ({ row })));
  let run: Row[] = [];
  function flush(): void {
    const [first, ...rest] = run.slice(shownAtEachEnd, -shownAtEachEnd);
    if (run.length <= longestUnfolded || first === undefined) show(run);
    else {
      show(run.slice(0, shownAtEachEnd));
      folded.push({ hidden: [first, ...rest] });
      show(run.slice(-shownAtEachEnd));
    }
    run = [];
  }
  for (const row of rows) {
    if (keep(row)) {
      flush();
      show([row]);
    } else run.push(row);
  }
  flush();
  return folded;
}
