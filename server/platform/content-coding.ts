import type { Transform } from "node:stream";
import zlib from "node:zlib";

/** Each chunk of output is a trip to another thread and back, so a decoder reaches its limit in at most this many. */
const MAX_CHUNKS = 8;
/** RFC 9659 limits a zstd window to 8 MiB in HTTP. A frame could otherwise make its decoder allocate 128 MiB. */
const ZSTD_PARAMS = { [zlib.constants.ZSTD_d_windowLogMax]: 23 };
const MAX_CODINGS = 3;
/** Compressed streams that follow each other in one body, each of which needs a decoder of its own. */
const MAX_STREAMS = 100;
const NO_BYTES = Buffer.alloc(0);

interface Coding {
  createDecoder(options: { chunkSize: number }, bytes: Buffer): Transform & zlib.Zlib;
  /** For a decoder that accepts cut-off input: a stream that is appended to the input, and must end the output. */
  endMark?: { coded: Buffer; decoded: Buffer };
}

const gzip: Coding = { createDecoder: (options) => zlib.createGunzip(options) };
const END_MARK = Buffer.from("end mark".repeat(8));
const codings = new Map<string, Coding>([
  ["gzip", gzip],
  ["x-gzip", gzip],
  [
    "deflate",
    // RFC 9110 notes that some senders leave out the zlib wrapper, whose first byte ends in the hex digit 8.
    {
      createDecoder: (options, [first = 0]) => (first % 16 === 8 ? zlib.createInflate : zlib.createInflateRaw)(options),
    },
  ],
  ["br", { createDecoder: (options) => zlib.createBrotliDecompress(options) }],
  [
    "zstd",
    {
      createDecoder: (options) => zlib.createZstdDecompress({ ...options, params: ZSTD_PARAMS }),
      endMark: { coded: zlib.zstdCompressSync(END_MARK), decoded: END_MARK },
    },
  ],
]);

export const ACCEPTED_CODINGS = "gzip, deflate, br, zstd";

/** After a fault, `bytes` is as much of the content as could be read, which may be nothing. */
export interface Decoded {
  bytes: Buffer;
  fault?: "unsupported" | "damaged" | "tooLarge";
}

/** The codings of a request's or an answer's body, in the order in which they were applied. Most have none. */
export function codingsOf(headers: Record<string, string | string[] | undefined>): string[] | undefined {
  const { "content-encoding": content, "transfer-encoding": transfer } = headers;
  if (content === undefined && (transfer === undefined || transfer === "chunked")) return undefined;
  // The HTTP parser has already undone "chunked".
  const names = `${content ?? ""},${transfer ?? ""}`
    .toLowerCase()
    .split(/[\s,]+/)
    .filter((name) => name !== "" && name !== "identity" && name !== "chunked");
  return names.length > 0 ? names : undefined;
}

async function undo({ createDecoder, endMark }: Coding, coded: Buffer, limit: number): Promise<Decoded> {
  const mark = endMark?.decoded ?? NO_BYTES;
  const chunkSize = Math.max(zlib.constants.Z_DEFAULT_CHUNK, Math.ceil(limit / MAX_CHUNKS));
  const chunks: Buffer[] = [];
  let size = 0;
  const stop = (fault: Decoded["fault"]): Decoded => ({ bytes: Buffer.concat(chunks, Math.min(size, limit)), fault });
  let rest = endMark ? Buffer.concat([coded, endMark.coded]) : coded;
  try {
    for (let streams = 0; rest.length > 0; streams++) {
      if (streams >= MAX_STREAMS + (endMark ? 1 : 0)) return stop("damaged");
      const decoder = createDecoder({ chunkSize }, rest);
      for await (const chunk of decoder.end(rest) as AsyncIterable<Buffer>) {
        chunks.push(chunk);
        size += chunk.length;
        if (size > limit + mark.length) return stop("tooLarge");
      }
      rest = rest.subarray(decoder.bytesWritten);
    }
  } catch {
    return stop("damaged");
  }
  const all = Buffer.concat(chunks);
  const end = size - mark.length;
  return end >= 0 && all.subarray(end).equals(mark) ? { bytes: all.subarray(0, end) } : stop("damaged");
}

/**
 * Undoes the codings, off the event loop, and stops as soon as any of them gives more than `limit` bytes.
 * Whatever the limit, a decoder can take 16 MiB for itself, so a caller must bound how many run at once.
 */
export async function decodeContent(coded: Buffer, names: string[], limit: number): Promise<Decoded> {
  const applied = names.flatMap((name) => codings.get(name) ?? []);
  if (applied.length < names.length || names.length > MAX_CODINGS) return { bytes: NO_BYTES, fault: "unsupported" };
  let decoded: Decoded = { bytes: coded };
  for (const coding of applied.reverse()) {
    if (decoded.fault) return { bytes: NO_BYTES, fault: decoded.fault };
    if (decoded.bytes.length > 0) decoded = await undo(coding, decoded.bytes, limit);
  }
  return decoded;
}
