const NEEDS_SHELL = /[|&;<>`]|\$[\w{(]|%\w+%/;
/** Windows tries `C:\Program`, then `C:\Program Files\a.exe`, so the text does not say where the path ends. */
const OPEN_WINDOWS_PATH = /^([a-z]:[\\/]|\\\\)(?!\S*\.(exe|bat|cmd|com|ps1)\s)\S*\s/i;
const WORD = /(?:"[^"]*"|'[^']*'|\S)+/g;
const QUOTED = /"([^"]*)"|'([^']*)'/g;

/** Why a command line cannot be made into a program and its arguments, if it cannot. */
export function doubtAbout(line: string): string | undefined {
  if (NEEDS_SHELL.test(line))
    return "A monitor uses no shell, so all of it is taken for the program's name. Put the command in a script.";
  // A path that ends in a program's name has no arguments to tell apart.
  if (OPEN_WINDOWS_PATH.test(line) && !/^[^/]*\\[^\\\s]*\.(exe|bat|cmd|com|ps1)$/i.test(line))
    return "All of it is taken for the program's name. If it has arguments, put the path in double quotes.";
  return undefined;
}

/** APPLICID as the program and its arguments. A final & is dropped, since programs run side by side anyway. */
export function splitCommandLine(given: string): string[] {
  const line = given.replace(/&$/, "").trim();
  const staysWhole = NEEDS_SHELL.test(line.replace(QUOTED, "")) || OPEN_WINDOWS_PATH.test(line);
  return staysWhole ? [line] : (line.match(WORD) ?? []).map((word) => word.replace(QUOTED, "$1$2"));
}

/** The line that `splitCommandLine` turns into these words. */
export function joinCommandLine(words: string[]): string {
  const [program = ""] = words;
  if (words.length === 1 && splitCommandLine(program)[0] === program) return program;
  const quoted = (word: string): string =>
    word.replace(/[^"]+|"/g, (part) => (part === '"' ? `'"'` : `"${part}"`)) || '""';
  const isPlain = (word: string): boolean => /^[^\s"']+$/.test(word) && !NEEDS_SHELL.test(word);
  const line = words.map((word) => (isPlain(word) ? word : quoted(word))).join(" ");
  return OPEN_WINDOWS_PATH.test(line) ? quoted(program) + line.slice(program.length) : line;
}
