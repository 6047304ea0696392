import { brotliCompressSync, constants, deflateSync, gzipSync, zstdCompressSync } from "node:zlib";

/** Compresses as each content coding does. Brotli has its largest window, which is what costs a decoder most. */
export const encoders: Record<string, (content: string | Buffer) => Buffer> = {
  gzip: (content) => gzipSync(content),
  deflate: (content) => deflateSync(content),
  br: (content) =>
    brotliCompressSync(content, {
      params: { [constants.BROTLI_PARAM_QUALITY]: 2, [constants.BROTLI_PARAM_LGWIN]: 24 },
    }),
  zstd: (content) => zstdCompressSync(content),
};
