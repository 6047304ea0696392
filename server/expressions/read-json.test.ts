import { expect, test } from "vitest";
import { readJson } from "./read-json.ts";

test.each([
  [" \n", "it is empty"],
  ['{"private": [1,', "it is cut off"],
  ['{"private": NaN}', "it has NaN or Infinity, which JSON lacks"],
  ['{"private": Infinity}', "it has NaN or Infinity, which JSON lacks"],
  ['// private\n{"a": 1}', "it has a comment"],
  ['```json\n{"private": 1}\n```', "it has backticks, as around code in Markdown"],
  [`{"private": 'a'}`, 'it has quotes other than "'],
  ['{"private": [1,]}', "it has a comma too many"],
  ['{"private": 1,\n}', "see line 2 column 1"],
])("%j is absent with its cause, which quotes none of it", (text, cause) => {
  expect(readJson(text)).toMatchObject({ kind: "absent", message: `json (the body is not JSON: ${cause})` });
});
