/**
 * The variables that a configuration file names as `env: NAME`, each once. The server parses the file; a name that is
 * found here but is no reference there is ignored.
 */
export function variablesIn(file: string): string[] {
  const withoutComments = file.replace(/^[ \t]*#.*/gm, "");
  const names = withoutComments.matchAll(/\benv["']?[ \t]*:\s*["']?([A-Za-z_]\w*)/g);
  return [...new Set(Array.from(names, ([, name = ""]) => name))];
}

/** The values of the variables that the file names, and no others. */
export function namedVariables(file: string, values: Record<string, string | undefined>): Record<string, string> {
  const given = variablesIn(file).filter((name) => Object.hasOwn(values, name));
  return Object.fromEntries(given.map((name) => [name, values[name] ?? ""]));
}
