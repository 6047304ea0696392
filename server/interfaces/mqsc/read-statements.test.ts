import * as fc from "fast-check";
import { expect, test } from "vitest";
import { readScript } from "./run-script.ts";

async function read(script: string) {
  return (await readScript(script)).map((it) =>
    "verb" in it
      ? [
          `${it.verb} ${it.type}(${it.name})`,
          ...[...it.parameters.values()].map(({ name, values }) => (values ? `${name}(${values.join("|")})` : name)),
        ].join(" ")
      : `${it.line}: ${it.message}`,
  );
}

test.each([
  ["+ goes on at the first non-blank", "DEF QL(A) DESCR('on+\n    e')", "DEFINE QLOCAL(A) DESCR(one)"],
  ["- goes on at the first column", "DEF QL(A) DESCR('a-\n  b')", "DEFINE QLOCAL(A) DESCR(a  b)"],
  ["a continuation splits a keyword", "DEF QL(A) REP+\n  LACE", "DEFINE QLOCAL(A) REPLACE"],
  ["a continuation splits a doubled quote", "DEF QL(A) DESCR('it'+\n's')", "DEFINE QLOCAL(A) DESCR(it's)"],
  ["comments and blank lines inside a command", "DEF QL(A) +\n* it's +\n\n*\n TRIGGER", "DEFINE QLOCAL(A) TRIGGER"],
  ["a comment ending in + continues nothing", "* note +\nDEF QL(A)", "DEFINE QLOCAL(A)"],
  ["only quotes keep case", "def ql(a.b) descr('Ab') like(c)", "DEFINE QLOCAL(A.B) DESCR(Ab) LIKE(C)"],
  ["empty and blank values", "DEF QL(A) DESCR('') INITQ(' ') PROCESS()", "DEFINE QLOCAL(A) DESCR() INITQ( ) PROCESS()"],
  ["commas are blanks", "DEF,QL ( A ),,TRIGGER;", "DEFINE QLOCAL(A) TRIGGER"],
  ["quotes hide all punctuation", "DEF QL(A) DESCR('; # (, ’ *')", "DEFINE QLOCAL(A) DESCR(; # (, ’ *)"],
  ["curly quotes", "DEF QL(‘a’) DESCR(’it’s’) TRIGDATA(“x y”)", "DEFINE QLOCAL(a) DESCR(it’s) TRIGDATA(x y)"],
  ["remarks", "DEF QL(A) + # it's one\n TRIGGER # and (another", "DEFINE QLOCAL(A) TRIGGER"],
  ["no-break spaces and tabs", "DEF\u00a0QL(A)\t+ \t\n\tTRIGGER", "DEFINE QLOCAL(A) TRIGGER"],
  ["REPLACE before the type", "DEF REPLACE QA(A) TARGQ(B)", "DEFINE QALIAS(A) REPLACE TARGET(B)"],
  ["an unquoted port", "ALT CHL(A) CONNAME(h(1414))", "ALTER CHANNEL(A) CONNAME(H(1414))"],
  ["a final + at the end of the file", "STA CHL(A) +", "START CHANNEL(A)"],
  ["END ends the script", "DIS PRO(A)\nend\nnonsense", "DISPLAY PROCESS(A)"],
])("%s", async (_, script, command) => {
  for (const lineEnd of ["\n", "\r\n", "\r"]) expect(await read(script.replaceAll("\n", lineEnd))).toEqual([command]);
});

test("an error names its own line, and reading goes on", async () => {
  const script =
    "DEF QL(A) +\n DESCR('open\nDEFIN QL(B)\nDEF QLOCL(C)\nDEF QL(D) +\n MAXDEPTH(5\nDEF QL(E); DEF QL(F) GET(X) GET(Y)";
  expect(await read(script)).toEqual([
    expect.stringMatching(/^2: A quote is not closed/),
    expect.stringMatching(/^3: .*Did you mean "DEFINE"/),
    expect.stringMatching(/^4: .*Did you mean "QLOCAL"/),
    "6: The bracket after MAXDEPTH is not closed.",
    "DEFINE QLOCAL(E)",
    "7: GET is given twice.",
  ]);
});

test("a line that is too long fails alone", async () => {
  expect(await read(`DEF QL(${"A".repeat(40_000)})\nDEF QL(B)`)).toEqual([
    expect.stringMatching(/^1: A line can have at most/),
    "DEFINE QLOCAL(B)",
  ]);
});

test("any text is read without throwing, and every error names a line that holds something", async () => {
  const pieces = [
    "DEF",
    "QL",
    "ALTER",
    "QMGR",
    "END",
    "REPLACE",
    "A",
    ..."()'’‘+-*#;, \t",
    "\n",
    "\r\n",
    "+\n",
    "-\n",
    "(A)",
  ];
  const piece = fc.oneof(
    { arbitrary: fc.constantFrom(...pieces), weight: 9 },
    fc.string({ unit: "binary", maxLength: 3 }),
  );
  let errors = 0;
  await fc.assert(
    fc.asyncProperty(fc.array(piece, { maxLength: 60, size: "max" }), async (parts) => {
      const script = parts.join("");
      const lines = script.split(/\r\n?|\n/);
      for (const result of await readScript(script)) {
        expect(lines[result.line - 1]?.trim()).toBeTruthy();
        if ("verb" in result) continue;
        errors++;
        expect(result.message).toBeTruthy();
      }
    }),
    { seed: 1414, numRuns: 5000 },
  );
  expect(errors).toBeGreaterThan(5000);
});

test("any text survives quoting, wherever a continuation cuts it", async () => {
  const text = fc.string({ unit: fc.constantFrom(..."aB '+-#;(),’é") });
  await fc.assert(
    fc.asyncProperty(text, fc.nat(), async (value, cut) => {
      const command = `DEFINE QLOCAL(A) DESCR('${value.replaceAll("'", "''")}')`;
      const at = cut % command.length;
      const script = `${command.slice(0, at)}-\n${command.slice(at)}`;
      expect(await read(script)).toEqual([`DEFINE QLOCAL(A) DESCR(${value})`]);
    }),
    { seed: 1414, numRuns: 2000 },
  );
});
