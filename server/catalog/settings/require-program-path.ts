import { invalidField } from "../../platform/errors.ts";

/** How a Windows path gets damaged on its way here. None of it shows when the monitor later fails to find the file. */
const SLIPS: [RegExp, string][] = [
  [/\p{Cc}/u, "it holds a control character. In JSON, write each backslash of a path twice: C:\\\\temp\\\\run.exe."],
  [/^"[^"]*"$/, "leave out the quotes. A path needs none, even if it holds spaces."],
  [/^[\u202a-\u202e]/, "it begins with an invisible character, which Windows adds to some copied paths. Type it anew."],
];

/** It is not part of the schemas, since those must still accept paths that were stored before this check existed. */
export function requireProgramPath(program: string, field: string): void {
  const slip = SLIPS.find(([pattern]) => pattern.test(program));
  if (slip) throw invalidField(field, slip[1]);
}
