import { join } from "node:path";
import { API, formatDiagnostics } from "typescript/sync";
import { root } from "./bundle.ts";

/**
 * Throws if one of our own files uses what Node.js 20 lacks. The bundler rewrites new syntax, but not calls of new
 * functions. `tsc` cannot make this check: it would also judge the server's files, whose types these import.
 */
export function checkOnNode20(files: string[]): void {
  const own = [...new Set(files)].filter((file) => file.endsWith(".ts") && !file.includes("/node_modules/"));
  using compiler = new API({ cwd: root });
  const { options } = compiler.parseConfigFile(join(root, "packages/tsconfig.node-20.json"));
  const faults = compiler.createProgram(own, options).getSemanticDiagnostics(own);
  if (faults.length > 0) throw new Error(`This must run on Node.js 20:\n${formatDiagnostics(faults, compiler)}`);
}
