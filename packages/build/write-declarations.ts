import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { API, formatDiagnostics } from "typescript/sync";
import { root } from "./bundle.ts";

const SERVER_TYPES = "client/server-types.ts";
const WRITTEN_OUT = "packages/build/written-out-types.ts";
const IMPORTED = /(?<=\bfrom "|\bimport\(")[^"]+/g;
/** For `Symbol.asyncDispose`, which a project's own `lib` may lack. */
const DISPOSABLE = '/// <reference lib="esnext.disposable" />\n';

/**
 * Writes the declarations of an entry and of the files that those import. They are marked as CommonJS, which both
 * kinds of module can import.
 */
export function writeDeclarations(entry: string, directory: string): void {
  using compiler = new API({ cwd: root });
  const { options } = compiler.parseConfigFile(join(root, "tsconfig.json"));
  const roots = [entry, WRITTEN_OUT].map((file) => join(root, file));
  const program = compiler.createProgram(roots, { ...options, noEmit: false, declaration: true });

  function declarationsOf(file: string): string {
    const { outputFiles, diagnostics } = program.getDeclarationEmit([join(root, file)]);
    const [output] = outputFiles.values();
    if (!output || diagnostics.length > 0) throw new Error(`${file}: ${formatDiagnostics(diagnostics, compiler)}`);
    return output.text;
  }

  const files = new Set([entry]);
  for (const file of files) {
    const declarations = declarationsOf(file === SERVER_TYPES ? WRITTEN_OUT : file).replace(IMPORTED, (specifier) => {
      const imported = join(dirname(file), specifier);
      if (!specifier.startsWith(".") || !/^(client|common)\//.test(imported))
        throw new Error(`The types of ${file} need ${specifier}, which the package does not have.`);
      files.add(imported);
      return specifier.replace(/\.ts$/, ".cjs");
    });
    const target = join(directory, file.replace(/\.ts$/, ".d.cts"));
    mkdirSync(dirname(target), { recursive: true });
    writeFileSync(target, (file === entry ? DISPOSABLE : "") + declarations);
  }
  writeFileSync(join(directory, "index.d.mts"), `export * from "./${entry.replace(/\.ts$/, ".cjs")}";\n`);
}
