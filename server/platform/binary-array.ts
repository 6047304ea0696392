/**
 * Array parameters in PostgreSQL's binary format, which `pg` sends as they are. In the text format a body is
 * hex-encoded and every value is escaped here and parsed there, which costs more than storing it.
 */
type Encoder<T> = (values: readonly (T | null | undefined)[]) => Buffer;

const HEADER_BYTES = 20;

/** `room` is at least the size of all the values. `write` returns the size of one. */
function encoder<T>(
  oid: number,
  room: (values: Parameters<Encoder<T>>[0]) => number,
  write: (value: T, target: Buffer, view: DataView, at: number) => number,
): Encoder<T> {
  return (values) => {
    const target = Buffer.allocUnsafe(HEADER_BYTES + 4 * values.length + room(values));
    const view = new DataView(target.buffer, target.byteOffset, target.length);
    view.setInt32(0, 1); // dimensions
    view.setInt32(4, 1); // may hold nulls
    view.setInt32(8, oid);
    view.setInt32(12, values.length);
    view.setInt32(16, 1); // first index
    let offset = HEADER_BYTES;
    // By index: this loop sees arrays of every kind, and an iterator would allocate at each step.
    for (let index = 0; index < values.length; index++) {
      const value = values[index];
      const bytes = value == null ? -1 : write(value, target, view, offset + 4);
      view.setInt32(offset, bytes);
      offset += 4 + Math.max(0, bytes);
    }
    return target.subarray(0, offset);
  };
}

function fixed<T>(oid: number, bytes: number, write: (value: T, view: DataView, at: number) => void): Encoder<T> {
  return encoder<T>(
    oid,
    ({ length }) => bytes * length,
    (value, _target, view, at) => {
      write(value, view, at);
      return bytes;
    },
  );
}

function totalLength(values: readonly (string | Buffer | null | undefined)[]): number {
  return values.reduce((sum, value) => sum + (value?.length ?? 0), 0);
}

export const array = {
  bool: fixed<boolean>(16, 1, (value, view, at) => view.setUint8(at, +value)),
  int4: fixed<number>(23, 4, (value, view, at) => view.setInt32(at, value)),
  int8: fixed<number>(20, 8, (value, view, at) => {
    view.setInt32(at, Math.floor(value / 2 ** 32));
    view.setUint32(at + 4, value >>> 0);
  }),
  bytea: encoder<Buffer>(17, totalLength, (value, target, _view, at) => {
    target.set(value, at);
    return value.length;
  }),
  /** A UTF-16 unit takes at most three bytes. */
  text: encoder<string>(
    25,
    (values) => 3 * totalLength(values),
    (value, target, _view, at) => target.write(value, at),
  ),
  /** From 32 hex digits. */
  uuid: encoder<string>(
    2950,
    ({ length }) => 16 * length,
    (value, target, _view, at) => target.write(value, at, 16, "hex"),
  ),
};
