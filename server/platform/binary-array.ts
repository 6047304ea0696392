/**
 * Array parameters in PostgreSQL's binary format, which `pg` sends as they are. In the text format a body is
 * hex-encoded and every value is escaped here and parsed there, which costs more than storing it.
 */
interface Codec<T> {
  oid: number;
  size(value: T): number;
  write(value: T, target: Buffer, offset: number): void;
}

const HEADER_BYTES = 20;

function encoder<T>({ oid, size, write }: Codec<T>): (values: readonly (T | null | undefined)[]) => Buffer {
  return (values) => {
    let length = HEADER_BYTES + 4 * values.length;
    for (const value of values) if (value != null) length += size(value);
    const target = Buffer.allocUnsafe(length);
    target.writeInt32BE(1, 0); // dimensions
    target.writeInt32BE(1, 4); // may hold nulls
    target.writeInt32BE(oid, 8);
    target.writeInt32BE(values.length, 12);
    target.writeInt32BE(1, 16); // first index
    let offset = HEADER_BYTES;
    for (const value of values) {
      const bytes = value == null ? -1 : size(value);
      offset = target.writeInt32BE(bytes, offset);
      if (value == null) continue;
      write(value, target, offset);
      offset += bytes;
    }
    return target;
  };
}

export const array = {
  bool: encoder<boolean>({ oid: 16, size: () => 1, write: (value, target, at) => target.writeUInt8(+value, at) }),
  bytea: encoder<Buffer>({
    oid: 17,
    size: (value) => value.length,
    write: (value, target, at) => target.set(value, at),
  }),
  int4: encoder<number>({ oid: 23, size: () => 4, write: (value, target, at) => target.writeInt32BE(value, at) }),
  int8: encoder<number>({
    oid: 20,
    size: () => 8,
    write(value, target, at) {
      target.writeInt32BE(Math.floor(value / 2 ** 32), at);
      target.writeUInt32BE(value >>> 0, at + 4);
    },
  }),
  text: encoder<string>({
    oid: 25,
    size: (value) => Buffer.byteLength(value),
    write: (value, target, at) => target.write(value, at),
  }),
  /** From 32 hex digits. */
  uuid: encoder<string>({ oid: 2950, size: () => 16, write: (value, target, at) => target.write(value, at, "hex") }),
};
