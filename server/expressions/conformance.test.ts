import { celUint } from "@bufbuild/cel";
import { getConformanceSuite } from "@bufbuild/cel-spec/testdata/tests.js";
import { expect, test } from "vitest";
import { Refusal } from "../platform/errors.ts";
import { compileExpression } from "./compile.ts";
import { Evaluation } from "./evaluation.ts";
import { sampleNames, sampleSubject } from "./sample-subject.ts";
import { Failure, MapLiteral, mapKey, TypeName } from "./values.ts";

const coreFiles =
  "basic comparisons conversions fields fp_math integer_math lists logic macros parse plumbing string timestamps";

function decode({ kind }) {
  switch (kind.case) {
    case "nullValue":
      return null;
    case "uint64Value":
      return celUint(kind.value);
    case "typeValue":
      return new TypeName(kind.value);
    case "listValue":
      return kind.value.values.map(decode);
    case "mapValue":
      return new MapLiteral(
        kind.value.entries.map(({ key, value }) => [mapKey(decode(key)), [decode(key), decode(value)]]),
      );
    default:
      return kind.value;
  }
}

/** Rules have no variables of their own, so each binding becomes the variable of a loop over one item. */
function run({ expr, bindings }) {
  const bound = Object.entries(bindings);
  const source = bound.reduce((inner, [name], index) => `[headers.v${index}].map(${name}, ${inner})[0]`, expr);
  const headers = Object.fromEntries(bound.map(([, { kind }], index) => [`v${index}`, decode(kind.value)]));
  try {
    const program = compileExpression(source, { field: "expr", offset: 0 });
    return program(new Evaluation(sampleSubject("", { headers }), sampleNames));
  } catch (error) {
    if (error instanceof Refusal) return new Failure("error", error.message);
    throw error;
  }
}

function passes(original) {
  const { resultMatcher: matcher } = original;
  const result = run(original);
  if (matcher.case === "evalError" || matcher.case === "anyEvalErrors") return result instanceof Failure;
  const expected = matcher.case === "typedResult" ? matcher.value.result : matcher.value;
  try {
    expect(result).toStrictEqual(expected ? decode(expected) : true);
    return true;
  } catch {
    return false;
  }
}

function casesOf(suite, path) {
  return [
    ...suite.tests.map(({ name, original }) => ({ name: `${path}/${name}`, original })),
    ...suite.suites.flatMap((inner) => casesOf(inner, `${path}/${inner.name}`)),
  ];
}

function usesProtobuf({ expr, bindings, container }) {
  const bindsMessage = Object.values(bindings).some(({ kind }) => kind.value.kind.case === "objectValue");
  return bindsMessage || /google\.protobuf|TestAllTypes/.test(expr) || /proto/.test(container);
}

const cases = getConformanceSuite()
  .suites.filter(({ name }) => coreFiles.split(" ").includes(name))
  .flatMap((suite) => casesOf(suite, suite.name));

const reservedWords =
  "as break const continue else for function if import let loop package namespace return var void while";

/** Each of these is listed in docs/rules.md. */
const differences = {
  "unknown names are refused when the rule is saved": [
    "basic/variables/unbound_is_runtime_error",
    "basic/functions/unbound_is_runtime_error",
    ...reservedWords.split(" ").map((word) => `parse/receiver_function_names/${word}`),
  ],
  "a rule cannot declare variables": [
    ...["false", "true", "null"].map((name) => `basic/reserved_const/${name}`),
    ...[
      "qualified_ident",
      "map_field_select",
      "qualified_identifier_resolution_unchecked",
      "ident_with_longest_prefix_check",
    ].map((name) => `fields/qualified_identifier_resolution/${name}`),
  ],
  "field names cannot be quoted with backticks": ["field_access", "has_field"].flatMap((use) =>
    ["slash", "dash", "dot"].map((mark) => `fields/quoted_map_fields/${use}_${mark}`),
  ),
  "an int and a double are compared exactly": [
    "comparisons/lt_literal/not_lt_dyn_int_big_lossy_double",
    "comparisons/gt_literal/not_gt_dyn_big_double_int",
    "comparisons/lte_literal/lte_dyn_big_double_int",
    "comparisons/gte_literal/gte_dyn_int_big_lossy_double",
  ],
  "composed and decomposed accents are equal": ["comparisons/eq_literal/no_string_normalization"],
  "% works on doubles": ["fp_math/fp_math/mod_not_support"],
};

test("the core conformance files pass, but for protocol buffers and the deliberate differences", () => {
  const applicable = cases.filter(({ original }) => !usesProtobuf(original));
  const failing = applicable.filter(({ original }) => !passes(original)).map(({ name }) => name);

  expect(failing.toSorted()).toEqual(Object.values(differences).flat().toSorted());
  expect({
    all: cases.length,
    protobuf: cases.length - applicable.length,
    passing: applicable.length - failing.length,
  }).toEqual({ all: 1176, protobuf: 101, passing: 1037 });
});
