/**
 * Array parameters in PostgreSQL's binary format, which `pg` sends as they are. In the text format a body is
 * hex-encoded and every value is escaped here and parsed there, which costs more than storing it.
 * A column that holds only nulls is sent as one null, since `unnest` pads a short column with nulls.
 */
type Encoder<T> = (values: readonly (T | null | undefined)[]) => Column;

export type Column = Buffer | null;

const HEADER_BYTES = 20;
const LENGTH_AT = 12;

/**
 * Without the checks of `writeInt32BE`, and without a DataView, which costs more to make than a short column to fill.
 */
function setInt32(target: Buffer, at: number, value: number): void {
  target[at] = value >>> 24;
  target[at + 1] = value >>> 16;
  target[at + 2] = value >>> 8;
  target[at + 3] = value;
}

/** `room` is at least the size of all the values. `write` returns the size of one. */
function encoder<T>(
  oid: number,
  room: (values: Parameters<Encoder<T>>[0]) => number,
  write: (value: T, target: Buffer, at: number) => number,
): Encoder<T> {
  return (values) => {
    if (values.every((value) => value == null)) return null;
    const target = Buffer.allocUnsafe(HEADER_BYTES + 4 * values.length + room(values));
    setInt32(target, 0, 1); // dimensions
    setInt32(target, 4, 1); // may hold nulls
    setInt32(target, 8, oid);
    setInt32(target, LENGTH_AT, values.length);
    setInt32(target, 16, 1); // first index
    let offset = HEADER_BYTES;
    // By index: this loop sees arrays of every kind, and an iterator would allocate at each step.
    for (let index = 0; index < values.length; index++) {
      const value = values[index];
      const bytes = value == null ? -1 : write(value, target, offset + 4);
      setInt32(target, offset, bytes);
      offset += 4 + Math.max(0, bytes);
    }
    return offset === target.length ? target : target.subarray(0, offset);
  };
}

function fixed<T>(oid: number, bytes: number, write: (value: T, target: Buffer, at: number) => void): Encoder<T> {
  return encoder<T>(
    oid,
    ({ length }) => bytes * length,
    (value, target, at) => {
      write(value, target, at);
      return bytes;
    },
  );
}

function totalLength(values: readonly (string | Buffer | null | undefined)[]): number {
  return values.reduce((sum, value) => sum + (value?.length ?? 0), 0);
}

export const array = {
  bool: fixed<boolean>(16, 1, (value, target, at) => target.writeUInt8(+value, at)),
  int4: fixed<number>(23, 4, (value, target, at) => setInt32(target, at, value)),
  int8: fixed<number>(20, 8, (value, target, at) => {
    setInt32(target, at, Math.floor(value / 2 ** 32));
    setInt32(target, at + 4, value);
  }),
  bytea: encoder<Buffer>(17, totalLength, (value, target, at) => {
    target.set(value, at);
    return value.length;
  }),
  /** A UTF-16 unit takes at most three bytes. */
  text: encoder<string>(
    25,
    (values) => 3 * totalLength(values),
    (value, target, at) => target.write(value, at),
  ),
  /** From 32 hex digits. */
  uuid: encoder<string>(
    2950,
    ({ length }) => 16 * length,
    (value, target, at) => target.write(value, at, 16, "hex"),
  ),
};

/** Each column's one value, in the binary format of its own type. Undefined if a column has more. */
export function asScalars(columns: Column[]): (Buffer | null)[] | undefined {
  if (columns.some((column) => column && column.readInt32BE(LENGTH_AT) > 1)) return undefined;
  return columns.map((column) => column?.subarray(HEADER_BYTES + 4) ?? null);
}
