/**
 * The variables that the file names as `env: NAME`, and no others. The server parses the file; a name that is found
 * here but is no reference there is ignored.
 */
export function namedVariables(file: string, environment: NodeJS.ProcessEnv): Record<string, string> {
  const withoutComments = file.replace(/^[ \t]*#.*/gm, "");
  const names = withoutComments.matchAll(/\benv["']?[ \t]*:\s*["']?([A-Za-z_]\w*)/g);
  return Object.fromEntries(
    names.flatMap(([, name = ""]) => (Object.hasOwn(environment, name) ? [[name, environment[name] ?? ""]] : [])),
  );
}
