import * as fc from "fast-check";
import { expect, test } from "vitest";
import { type Launch, UnpassableArguments } from "../platform.ts";
import { launchBatch, launchExecutable, launchPowerShell } from "./command-lines.ts";

const EXE = "C:\\Program Files\\run.exe";
const SCRIPT = "C:\\Orders & Co (x86)\\run.cmd";
const RUNS = { seed: 1252, numRuns: 3000 };

const LOOKALIKES: Record<string, string> = { "\uFF02": '"', "\uFF3C": "\\", "\u3000": " " };
const asAnsi = (text: string) => text.replace(/[^\0-\xff]/gu, (character) => LOOKALIKES[character] ?? "?");

const lineOf = ({ options, args }: Launch) => [options.argv0, ...args].join(" ");
const listsOf = (characters: string[]) =>
  fc.array(fc.string({ unit: fc.constantFrom(...characters) }), { maxLength: 4 });
const ASCII = [...'\\\\\\""  \t\r\na%!^&|<>(),;=*$`\'-/'];

function unlessRefused(launch: () => Launch): Launch | undefined {
  try {
    return launch();
  } catch (error) {
    if (error instanceof UnpassableArguments) return undefined;
    throw error;
  }
}

/** The rules of Microsoft's "Parsing C command-line arguments", for what follows the program's name. */
function splitAsC(line: string): string[] {
  const args: string[] = [];
  let arg: string | undefined;
  let inQuotes = false;
  for (let at = 0; at < line.length; at++) {
    let backslashes = 0;
    for (; line[at] === "\\"; at++) backslashes++;
    const character = line[at] ?? "";
    if (backslashes > 0) arg = (arg ?? "") + "\\".repeat(character === '"' ? backslashes >> 1 : backslashes);
    if (!inQuotes && (character === " " || character === "\t")) {
      if (arg !== undefined) args.push(arg);
      arg = undefined;
      continue;
    }
    arg ??= "";
    if (character !== '"' || backslashes % 2 === 1) arg += character;
    else if (inQuotes && line[at + 1] === '"') arg += line[++at];
    else inQuotes = !inQuotes;
  }
  return arg === undefined ? args : [...args, arg];
}

/** What a batch file finds in %0, %1 and on, by Microsoft's page on `cmd`. Throws at what would be more than text. */
function splitAsCmd(line: string): string[] {
  // With /s, the first and the last quote after /c are taken off.
  const command = / \/s \/c "(.*)"$/s.exec(line)?.[1] ?? "";
  if (/[%\r\n]/.test(command)) throw new Error("Quotes do not hide a variable or a line's end.");
  if (/[&|<>()^"]/.test(command.replace(/"[^"]*"/g, ""))) throw new Error("An operator is outside quotes.");
  return command.match(/("[^"]*"|[^ \t,;="])+/g) ?? [];
}

test.each([
  ['"a b c" d e', ["a b c", "d", "e"]],
  ['"ab\\"c" "\\\\" d', ['ab"c', "\\", "d"]],
  ['a\\\\\\b d"e f"g h', ["a\\\\\\b", "de fg", "h"]],
  ['a\\\\\\"b c d', ['a\\"b', "c", "d"]],
  ['a\\\\\\\\"b c" d e', ["a\\\\b c", "d", "e"]],
  ['a"b"" c d', ['ab" c d']],
])("the model of the C runtime splits Microsoft's example %s as documented", (line, args) => {
  expect(splitAsC(line)).toEqual(args);
});

test("an executable gets any arguments unchanged", () => {
  const property = fc.property(listsOf([...ASCII, "ö", "😀", "\u3000"]), (args) => {
    expect(splitAsC(lineOf(launchExecutable(EXE, args, asAnsi)))).toEqual([EXE, ...args]);
  });
  fc.assert(property, RUNS);
});

test("an executable that is not built for Unicode still finds each argument's end where it was", () => {
  const property = fc.property(listsOf([...'aaa  \\"', ...Object.keys(LOOKALIKES)]), (args) => {
    const launch = unlessRefused(() => launchExecutable(EXE, args, asAnsi));
    if (launch) expect(splitAsC(asAnsi(lineOf(launch)))).toEqual([EXE, ...args.map(asAnsi)]);
  });
  fc.assert(property, RUNS);
  expect(launchExecutable(EXE, ["a\uFF3Cb", "/out=C:\\x"], asAnsi).args).toEqual(['"a\uFF3Cb"', "/out=C:\\x"]);
});

test("a batch file gets an argument unchanged and as mere text, however it uses it, or does not start", () => {
  let started = 0;
  const harmless = listsOf([..."aö ,;=*$`'-/\\"]);
  const oneMore = fc.constantFrom("", ...ASCII, ...Object.keys(LOOKALIKES));
  const property = fc.property(harmless, oneMore, ([first = "", ...others], character) => {
    const args = [first + character, ...others];
    const launch = unlessRefused(() => launchBatch("cmd.exe", SCRIPT, args, asAnsi));
    if (!launch) return;
    started++;
    const [script, ...words] = splitAsCmd(lineOf(launch));
    const unquoted = words.map((word) => word.replace(/^"(.*)"$/s, "$1"));

    expect([script, ...unquoted]).toEqual([`"${SCRIPT}"`, ...args]);
    // As `echo %~1`, with delayed expansion on or off.
    expect(unquoted.join()).not.toMatch(/[&|<>()^"!]/);
    // As `program %*` and `program "%~1"`.
    for (const handedOn of [words, unquoted.map((arg) => `"${arg}"`)])
      expect(splitAsC(asAnsi(handedOn.join(" ")))).toEqual(args.map(asAnsi));
  });
  fc.assert(property, RUNS);
  expect(started).toBeGreaterThan(RUNS.numRuns / 4);
});

test("PowerShell's command holds nothing of the arguments or of the script's path", () => {
  const property = fc.property(listsOf([...ASCII, "’"]), (args) => {
    const launch = launchPowerShell("pwsh.exe", "C:\\it's.ps1", args);
    const blanked = args.map((arg) => arg && "x");
    const call = /; & (.*?) ?; if/.exec(splitAsC(lineOf(launch)).at(-1) ?? "")?.[1] ?? "";
    const values = call.split(" ").map((word) => (word === "''" ? "" : launch.env?.[word.replace("$env:", "")]));

    expect(lineOf(launch)).toBe(lineOf(launchPowerShell("pwsh.exe", "other.ps1", blanked)));
    expect(values).toEqual(["C:\\it's.ps1", ...args]);
  });
  fc.assert(property, RUNS);
});

test.each([
  ["an executable", (args: string[]) => launchExecutable(EXE, args, asAnsi), 32_766 - `"${EXE}" `.length],
  [
    "a batch file",
    (args: string[]) => launchBatch("cmd.exe", "a.cmd", args, asAnsi),
    8191 - '"cmd.exe" /d /e:on /v:off /s /c ""a.cmd" "'.length,
  ],
  ["a PowerShell script", (args: string[]) => launchPowerShell("pwsh.exe", "a.ps1", args), 32_766],
])("%s is refused what is too long or is not text, with the cause", (_kind, launch, room) => {
  expect(() => launch(["x".repeat(room)])).not.toThrow();
  expect(() => launch(["x".repeat(room + 1)])).toThrow(/would have \d+ characters/);
  expect(() => launch(["\\".repeat(1_000_000)])).toThrow(UnpassableArguments);
  expect(() => launch(["fine", "a\0b"])).toThrow("Argument 2 holds the character U+0000");
  expect(() => launch(["\uD83D"])).toThrow("Argument 1 holds the character U+D83D");
});
