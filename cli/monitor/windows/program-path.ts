import { stat } from "node:fs/promises";
import { win32 } from "node:path";

export type ProgramKind = "executable" | "batch" | "powershell";

const KINDS: Record<string, ProgramKind> = {
  ".exe": "executable",
  ".com": "executable",
  ".cmd": "batch",
  ".bat": "batch",
  ".ps1": "powershell",
};

/** A drive with its backslash, or a server and its share. `\\?\` and `\\.\` are neither. */
const ROOT = /^([a-z]:\\|\\\\(?![?.]\\))/i;

/** Each is tried on the path after its root. */
const FAULTS: [RegExp, string][] = [
  [/^\\\\/, "Write it without \\\\?\\ or \\\\.\\ in front."],
  [/[<>"|?*\p{Cc}]/u, 'A path cannot hold < > " | ? * or a control character.'],
  [/:/, "A colon can only come after a drive's letter, and before a backslash."],
  [/[. ](\\|$)/, "Windows drops a dot or a space from the end of a name. Leave it out."],
  [/%.*\.(cmd|bat)$/i, "cmd.exe would take the % in its path for a variable. Move or rename it."],
  [/[[\]`].*\.ps1$/i, "PowerShell would take [ ] or ` in its path for a pattern. Move or rename it."],
  [
    /(^|\\)(cmd|powershell|pwsh)\.exe$/i,
    "A shell takes its arguments for commands. Name the .cmd, .bat or .ps1 file itself, here and as the program.",
  ],
];

const isPath = (program: string): boolean => /[\\/]/.test(program);

export function kindOf(program: string): ProgramKind | undefined {
  return KINDS[win32.extname(program).toLowerCase()];
}

export function identity(program: string): string {
  return (isPath(program) ? win32.resolve(program) : program).toLowerCase();
}

/**
 * Why a program cannot be allowed, if it cannot. Windows has many names for one file, and how the arguments are quoted
 * depends on the extension, so only a name that plainly shows it will do: `run.cmd.` and `run.cmd::$DATA` do not.
 */
export function faultOfPath(program: string): string | undefined {
  const path = win32.normalize(program).replace(/^(\.\.\\)+/, "");
  const belowRoot = path.replace(ROOT, "");
  const fault = FAULTS.find(([pattern]) => pattern.test(belowRoot))?.[1];
  if (fault || kindOf(path)) return fault;
  return "Give its whole name, which must end in .exe, .com, .cmd, .bat or .ps1.";
}

/**
 * The full path of a program that exists. Left to itself, Windows would look in the current directory before `PATH`,
 * and would try further extensions on a name that it does not find, so that `run.exe` could start `run.exe.com`.
 */
export async function findProgram(program: string, searchPath = process.env.PATH ?? ""): Promise<string> {
  const folders = searchPath.split(";").map((folder) => win32.normalize(folder.replaceAll('"', "")));
  const candidates = isPath(program)
    ? [win32.resolve(program)]
    : folders.filter((folder) => ROOT.test(folder)).map((folder) => win32.join(folder, program));
  for (const candidate of candidates) {
    const found = await stat(candidate).catch(() => undefined);
    if (found?.isFile()) return candidate;
  }
  const where = isPath(program) ? `${candidates[0]} does not exist` : `${program} is not on the monitor's PATH`;
  throw new Error(`${where}, or the monitor's account may not read it.`);
}
