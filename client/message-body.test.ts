import { expect, test } from "vitest";
import { bodyFields, bytesOf } from "./message-body.ts";

test("bytes are sent as they are, in whichever of JavaScript's containers they come", () => {
  const { buffer } = Uint8Array.of(255, 0, 1, 2);

  expect(bytesOf(bodyFields(buffer))).toEqual(Buffer.of(255, 0, 1, 2));
  expect(bytesOf(bodyFields(new DataView(buffer, 1, 2)))).toEqual(Buffer.of(0, 1));
});
