import { readFile } from "node:fs/promises";
import { expect, test } from "vitest";
import { createWorld } from "./world.ts";

const JPEG = Buffer.from("ffd8ffe000104a46494600010100000100010000", "hex");

const BODIES = {
  urgent: Buffer.from("an urgent\torder\r\n"),
  calm: Buffer.from("Urgent? Köln says no"),
  empty: Buffer.alloc(0),
  utf16: Buffer.from("\ufeffurgent", "utf16le"),
  picture: JPEG,
  pictureWithWord: Buffer.concat([JPEG, Buffer.from("urgent")]),
  numbers: Buffer.of(1, 0, 0, 0),
};

test.each([
  ["Body contains", ["urgent", "utf16"]],
  ["Body does not contain", ["calm", "empty"]],
])("the guide's condition for %j holds only for text, as in MSMQ", async (row, expected) => {
  const guide = await readFile("docs/from-msmq-triggers.md", "utf8");
  const condition = new RegExp(`^\\| ${row} +\\| \`(.*)\``, "m").exec(guide)?.[1] ?? "";
  await using world = await createWorld();
  await world.webhookTrigger({ queue: "q", conditions: [condition] });
  for (const [label, body] of Object.entries(BODIES))
    await world.put("q", { label, bodyBase64: body.toString("base64") });
  await world.runUntilIdle();

  const unmatched = (await world.drain("q")).map(({ label }) => label);
  expect(unmatched).toEqual(Object.keys(BODIES).filter((label) => !expected.includes(label)));
});
