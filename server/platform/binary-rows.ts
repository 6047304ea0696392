import pg from "pg";
import { runQuery } from "./database.ts";

/** A row's fields in PostgreSQL's binary format. They are views of the connection's buffer, which is reused. */
type Fields = (Buffer | null)[];

/** The signature, the flags and the length of the extension area, which is always empty. */
const HEADER_BYTES = 19;

/** PostgreSQL sends each row of a COPY as one message. The first also has the header, and the last holds no fields. */
class BinaryCopy extends pg.Query {
  readonly #onRow: (fields: Fields) => void;
  #skip = HEADER_BYTES;

  constructor(select: string, onRow: (fields: Fields) => void) {
    super(`copy (${select}) to stdout (format binary)`);
    this.#onRow = onRow;
  }

  handleCopyData({ chunk }: { chunk: Buffer }): void {
    const fields: Fields = [];
    const count = chunk.readInt16BE(this.#skip);
    for (let at = this.#skip + 2; fields.length < count; ) {
      const length = chunk.readInt32BE(at);
      const end = at + 4 + Math.max(0, length);
      fields.push(length < 0 ? null : chunk.subarray(at + 4, end));
      at = end;
    }
    this.#skip = 0;
    if (count > 0) this.#onRow(fields);
  }
}

/**
 * Reads rows as bytes. `pg` gives ordinary results only as text, in which a body is hex and twice its size.
 * COPY has no parameters, so `select` must hold its values as literals.
 */
export async function readBinaryRows(pool: pg.Pool, select: string, onRow: (fields: Fields) => void): Promise<void> {
  await runQuery(pool, new BinaryCopy(select, onRow));
}
