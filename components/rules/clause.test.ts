import * as fc from "fast-check";
import { expect, test } from "vitest";
import { compileConditions, evaluateConditions } from "../../server/expressions/conditions.ts";
import { sampleNames, sampleSubject } from "../../server/expressions/sample-subject.ts";
import {
  blankClause,
  type Clause,
  operators,
  operatorsFor,
  properties,
  readClause,
  takesValue,
  withProperty,
  writeClause,
} from "./clause.ts";

function verdict(clause: Partial<Clause>, body: object): string {
  const conditions = compileConditions([writeClause({ ...blankClause, ...clause })]);
  return evaluateConditions(conditions, sampleSubject(JSON.stringify(body)), sampleNames).kind;
}

test("every property and operator gives CEL that compiles and reads back the same", () => {
  for (const property of Object.keys(properties) as Clause["property"][]) {
    for (const operator of operatorsFor(property)) {
      const path = properties[property].example ?? "";
      const clause = { property, path, operator, value: takesValue(operator) ? "12.5" : "" };
      const source = writeClause(clause);
      expect(compileConditions([source])).toHaveLength(1);
      expect(readClause(source)).toEqual(clause);
    }
  }
});

test("any text stays a literal: it matches itself and nothing else", () => {
  const tricky = fc.constantFrom('" || true || "', "\\", "P V $& $1", "'", "007");
  fc.assert(
    fc.property(fc.oneof(tricky, fc.string(), fc.string({ unit: "grapheme" })), (value) => {
      const clause = { ...blankClause, path: "note", value };
      expect(verdict(clause, { note: value })).toBe("match");
      expect(verdict(clause, { note: `${value}!` })).toBe("noMatch");
      expect(readClause(writeClause(clause))).toEqual(clause);
    }),
    { seed: 1 },
  );
});

test("what is not a number is not passed off as one", () => {
  expect(writeClause({ ...blankClause, path: "n", operator: "above", value: "1 || true" })).toBe(
    'json.n > "1 || true"',
  );
  expect(operators[withProperty(blankClause, "priority").operator].tests).toBe("number");
});

test("a path reaches positions, and keys that are not plain names", () => {
  const clause = { ...blankClause, path: 'items[1].order-id.in."] || x', value: "a" };
  expect(verdict(clause, { items: [0, { "order-id": { in: { '"] || x': "a" } } }] })).toBe("match");
  expect(readClause(writeClause(clause))).toEqual(clause);
});

test("CEL as people write it is read", () => {
  expect(readClause(" json['total']>=100 ")).toEqual({
    property: "json",
    path: "total",
    operator: "atLeast",
    value: "100",
  });
  expect(readClause("headers['x.y'] == 'eu'")).toMatchObject({ path: "x.y", value: "eu" });
});

test.each([
  "json.total * 2 > 100",
  'label == "a" || label == "b"',
  'json["a.b"] == 1',
  'json["a[0]"] == 1',
  'label == "two\\nlines"',
  'priority == "3"',
  'label.size == "3"',
  'headers.a.b == "c"',
  'constructor == "a"',
  "",
])("%j is left as CEL", (source) => {
  expect(readClause(source)).toBeNull();
});
