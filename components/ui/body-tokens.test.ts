import * as fc from "fast-check";
import { expect, test } from "vitest";
import { firstTokens, hexTokens, jsonTokens, xmlTokens } from "./body-tokens.ts";

const textOf = (tokens) => [...tokens].map(({ text }) => text).join("");
const largest = 4 * 1024 * 1024;

test("JSON keeps large numbers, trailing zeros and repeated keys", () => {
  expect(textOf(jsonTokens('{"id":12345678901234567890,"id" : 1.10,"none":[ ]}'))).toBe(
    '{\n  "id": 12345678901234567890,\n  "id": 1.10,\n  "none": []\n}',
  );
});

test("any JSON is laid out as JSON.stringify would", () => {
  fc.assert(
    fc.property(fc.jsonValue({ maxDepth: 8 }), (value) => {
      expect(textOf(jsonTokens(JSON.stringify(value)))).toBe(JSON.stringify(value, null, 2));
    }),
    { seed: 1 },
  );
});

test("XML is indented, with text beside its tags", () => {
  expect(textOf(xmlTokens('<?xml version="1.0"?><a x="1>2"><b>hi</b><c/><d><![CDATA[<e>]]></d></a>'))).toBe(
    '<?xml version="1.0"?>\n<a x="1>2">\n  <b>hi</b>\n  <c/>\n  <d><![CDATA[<e>]]></d>\n</a>',
  );
});

test("hex shows offsets, bytes and what is printable", () => {
  expect(textOf(hexTokens(Uint8Array.of(0x48, 0x69, 0, 0xff)))).toMatch(/^00000000 {2}48 69 00 ff +Hi\.\.\n$/);
});

test.each([
  ["one long string", () => jsonTokens(JSON.stringify("\n".repeat(largest / 2)))],
  ["deep nesting", () => jsonTokens("[".repeat(largest / 2) + "]".repeat(largest / 2))],
  ["unclosed markup", () => xmlTokens("<!--".repeat(largest / 4))],
  ["bytes", () => hexTokens(new Uint8Array(largest))],
])("4 MiB of %s is cut to what was asked for", (_, layOut) => {
  const { tokens, more } = firstTokens(layOut(), 1000);
  expect([textOf(tokens).length, more]).toEqual([1000, true]);
});
