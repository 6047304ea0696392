// Windows gives a program one line of text and not a list of arguments, and each kind of program splits that line by
// rules of its own. Each function here passes every argument unchanged, or refuses. Node's own quoting and cross-spawn
// are not used, since both let some arguments of a batch file become commands.

import { type Environment, type Launch, UnpassableArguments } from "../platform.ts";

/** CreateProcess takes 32,767 characters, with the closing NUL. */
const LONGEST_LINE = 32_766;
const LONGEST_CMD_LINE = 8191;

/** Neither can be written in a command line or an environment variable. */
const NOT_TEXT = /[\0\p{Cs}]/u;
/**
 * cmd.exe reads an argument again on each line of the script that uses it, so no escape lasts: after
 * `set name=%~1`, a quoted `&` starts a command.
 */
const SPECIAL_TO_CMD = /["%!^&|<>()\p{Cc}]/u;

const USE_INPUT = "Pass the value on standard input";

function named(character: string): string {
  const code = (character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, "0");
  return /[!-~]/.test(character) ? `the character ${character}` : `the character U+${code}`;
}

function refuseAny(args: string[], find: (arg: string) => string | undefined, why: string): void {
  for (const [index, arg] of args.entries()) {
    const found = find(arg);
    if (found) throw new UnpassableArguments(`Argument ${index + 1} holds ${named(found)}, ${why}`);
  }
}

function refuseWhatIsNotText(args: string[]): void {
  refuseAny(args, (arg) => NOT_TEXT.exec(arg)?.[0], `which Windows cannot pass. ${USE_INPUT}.`);
}

function refuseLonger(words: string[], limit: number, taker: string): void {
  const { length } = words.join(" ");
  if (length <= limit) return;
  throw new UnpassableArguments(
    `Its command line would have ${length} characters, and ${taker} takes ${limit}. Pass large values on standard input.`,
  );
}

/** `windowsHide` also gives the program a console of its own, where Ctrl-C at the monitor's does not reach it. */
function verbatim(file: string, args: string[], limit: number, taker: string): Launch {
  const argv0 = `"${file}"`;
  refuseLonger([argv0, ...args], limit, taker);
  return { file, args, options: { argv0, windowsVerbatimArguments: true, windowsHide: true } };
}

/** For between quotes, by the C runtime's rules: backslashes are doubled only before a quote, the closing one too. */
function escaped(arg: string): string {
  const doubled = arg.replace(/\\+/g, (backslashes, at: number) =>
    (arg[at + backslashes.length] ?? '"') === '"' ? backslashes.repeat(2) : backslashes,
  );
  return doubled.replaceAll('"', '\\"');
}

/** Some programs read the line themselves and would not know `"/s"` for a switch, so plain arguments stay bare. */
function quoted(arg: string): string {
  return /^[\w.,:;=@+/\\-]+$/.test(arg) ? arg : `"${escaped(arg)}"`;
}

/** Gives a text as a program that is not built for Unicode sees it. */
type AsAnsi = (text: string) => string;

/**
 * Such a program gets its line in the ANSI code page, where Windows replaces a missing character with one that looks
 * like it. So a full-width quote can become a real one and end its argument.
 */
function refuseLookalikes(args: string[], asAnsi: AsAnsi): void {
  const lookalikeIn = (arg: string): string | undefined =>
    asAnsi(escaped(arg)) === escaped(asAnsi(arg))
      ? undefined
      : [...new Set(arg)].find((character) => character > "~" && /["\\]/.test(asAnsi(character)));
  refuseAny(args, lookalikeIn, `which some programs would take for a quote or its escape. ${USE_INPUT}.`);
}

export function launchExecutable(file: string, args: string[], asAnsi: AsAnsi): Launch {
  refuseWhatIsNotText(args);
  refuseLookalikes(args, asAnsi);
  return verbatim(file, args.map(quoted), LONGEST_LINE, "Windows");
}

export function launchBatch(cmd: string, script: string, args: string[], asAnsi: AsAnsi): Launch {
  refuseWhatIsNotText(args);
  const why = `which a batch file cannot take safely. ${USE_INPUT}, or use a .ps1 or .exe program.`;
  refuseAny(args, (arg) => SPECIAL_TO_CMD.exec(arg)?.[0], why);
  // The script may hand its arguments to a program, for which a last backslash would escape the closing quote.
  refuseAny(args, (arg) => /\\$/.exec(arg)?.[0], `at its end, ${why}`);
  refuseLookalikes(args, asAnsi);
  // cmd.exe also splits arguments at , ; and =.
  const words = args.map((arg) => (/^[\w.:@+/\\-]+$/.test(arg) ? arg : `"${arg}"`));
  // /d skips the registry's AutoRun commands, and /s takes off just the outer pair of quotes.
  const switches = ["/d", "/e:on", "/v:off", "/s", "/c"];
  return verbatim(cmd, [...switches, `"${[`"${script}"`, ...words].join(" ")}"`], LONGEST_CMD_LINE, "cmd.exe");
}

/** Constrained language mode forbids this, and then the console's code page stays. */
const USE_UTF8 = "try { [Console]::InputEncoding = [Console]::OutputEncoding = [Text.UTF8Encoding]::new() } catch {}";
/** `-Command` would turn each of the script's exit codes into 1. */
const PASS_EXIT_CODE = "if ($?) { exit 0 }; if ($LASTEXITCODE) { exit $LASTEXITCODE }; exit 1";

/**
 * With `-File`, PowerShell would take an argument such as `-Force` for a parameter. So the arguments go in environment
 * variables, which the command only names, and a variable's value is never read as code or as a parameter.
 */
export function launchPowerShell(powershell: string, script: string, args: string[]): Launch {
  refuseWhatIsNotText(args);
  // One variable holds as much as a command line does.
  refuseLonger(args, LONGEST_LINE, "Windows");
  const env: Environment = { SIGNALBOX_SCRIPT: script };
  const values = args.map((arg, index) => {
    // Windows PowerShell takes an empty variable for a missing one.
    if (arg === "") return "''";
    env[`SIGNALBOX_ARGUMENT_${index + 1}`] = arg;
    return `$env:SIGNALBOX_ARGUMENT_${index + 1}`;
  });
  const command = `${USE_UTF8}; & $env:SIGNALBOX_SCRIPT ${values.join(" ")}; ${PASS_EXIT_CODE}`;
  const words = ["-NoLogo", "-NoProfile", "-NonInteractive", "-Command", quoted(command)];
  return { ...verbatim(powershell, words, LONGEST_LINE, "Windows"), env };
}
