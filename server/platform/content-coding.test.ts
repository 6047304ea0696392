import { randomBytes } from "node:crypto";
import { deflateRawSync } from "node:zlib";
import { expect, test } from "vitest";
import { encoders } from "../../test/codings.ts";
import { codingsOf, decodeContent } from "./content-coding.ts";

const LIMIT = 128 * 1024;
const each = test.each(Object.entries(encoders));

each("%s is decoded up to the limit exactly", async (name, encode) => {
  for (const size of [0, 1, LIMIT / 2, LIMIT - 64, LIMIT - 1, LIMIT]) {
    const { bytes, fault } = await decodeContent(encode("x".repeat(size)), [name], LIMIT);
    expect([bytes.length, fault]).toEqual([size, undefined]);
  }
  const { bytes, fault } = await decodeContent(encode("x".repeat(LIMIT + 1)), [name], LIMIT);
  expect([bytes.length, fault]).toEqual([LIMIT, "tooLarge"]);
});

each("%s that is cut off anywhere, or has more bytes after it, is damaged", async (name, encode) => {
  for (const coded of [encode("an order of one ".repeat(20)), encode(randomBytes(100))]) {
    const cut = Array.from({ length: coded.length - 1 }, (_, at) => coded.subarray(0, at + 1));
    for (const bytes of [...cut, Buffer.concat([coded, Buffer.from("more")])])
      expect((await decodeContent(bytes, [name], LIMIT)).fault).toBe("damaged");
  }
});

each("%s streams that follow each other are all read", async (name, encode) => {
  const coded = Buffer.concat([encode("one "), encode("two")]);
  expect(await decodeContent(coded, [name], LIMIT)).toEqual({ bytes: Buffer.from("one two") });
});

test("deflate is read without its wrapper too", async () => {
  expect(await decodeContent(deflateRawSync("one"), ["deflate"], LIMIT)).toEqual({ bytes: Buffer.from("one") });
});

test("codings are named in any case, in either header, and undone from the last", async () => {
  const names = codingsOf({ "content-encoding": ["X-GZip, identity", "br"], "transfer-encoding": "deflate, chunked" });
  const coded = encoders.deflate(encoders.br(encoders.gzip("one")));

  expect(await decodeContent(coded, names, LIMIT)).toEqual({ bytes: Buffer.from("one") });
  expect(await decodeContent(encoders.br(coded), [...names, "br"], LIMIT)).toMatchObject({ fault: "unsupported" });
  expect(codingsOf({ "content-encoding": "identity", "transfer-encoding": "Chunked" })).toBeUndefined();
});
