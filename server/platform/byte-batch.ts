/**
 * A batch ends with the row that brings it to this many stored bytes. PostgreSQL removes a large value in
 * pieces of 2 KB, so a count of rows says little of how long a deletion takes.
 */
const BATCH_BYTES = 16 * 2 ** 20;

/** SQL for the first of `rows`, in `order`, whose column `bytes` adds up to a batch. */
export function firstBatchOf(rows: string, order: string): string {
  return `
    select * from (select *, sum(bytes) over (order by ${order} rows unbounded preceding) - bytes as before from ${rows}) summed
    where before < ${BATCH_BYTES}`;
}
