import { copyFileSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { type OutputOptions, type Plugin, rolldown } from "rolldown";

export const root = join(import.meta.dirname, "../..");

export interface Bundle {
  entry: string;
  platform: "node" | "browser";
  /** Source files to leave out, each with the file that takes its place. */
  substitutes?: Record<string, string>;
  plugins?: Plugin[];
  outputs: OutputOptions[];
}

/** Writes an entry and all that it imports, libraries included, as JavaScript for Node.js 20. Gives the files read. */
export async function bundle({ entry, platform, substitutes = {}, plugins = [], outputs }: Bundle): Promise<string[]> {
  const files = new Set<string>();
  const chooseFiles: Plugin = {
    name: "choose-files",
    async resolveId(source, importer, { kind }) {
      if (!importer || !source.endsWith(".ts")) return null;
      const file = relative(root, (await this.resolve(source, importer, { kind }))?.id ?? source);
      if (file.startsWith("server/")) this.error(`${relative(root, importer)} loads ${file}, a part of the server.`);
      return join(root, substitutes[file] ?? file);
    },
    moduleParsed: ({ id }) => void files.add(id),
  };
  await using build = await rolldown({
    input: join(root, entry),
    cwd: root,
    platform,
    // It holds native code, which only the monitor on Windows loads.
    external: ["koffi"],
    plugins: [chooseFiles, ...plugins],
    transform: { target: "node20.0" },
    // Such as a Node.js module in the build for other runtimes, which would otherwise be left to fail there.
    onLog: (level, log, report) => report(log.code === "UNRESOLVED_IMPORT" ? "error" : level, log),
  });
  for (const output of outputs) await build.write(output);
  return [...files].filter((file) => file.startsWith(root));
}

/** A library with no licence file may have its licence at the end of its README. A few only name theirs. */
function noticeOf(library: string): string {
  const read = (pattern: RegExp): string | undefined => {
    const file = readdirSync(library).find((name) => pattern.test(name));
    return file && readFileSync(join(library, file), "utf8");
  };
  return read(/^licen[cs]e/i) ?? read(/^readme/i)?.match(/^#+ *licen[cs]e.*/ims)?.[0] ?? "";
}

/** A bundle holds copies of libraries, whose licences ask that their notices go with them. */
export function writeLicenses(files: string[], directory: string): void {
  const libraries = new Set(files.flatMap((file) => file.match(/^.*\/node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? []));
  const notices = [...libraries].sort().map((library) => {
    const { name, version, license } = JSON.parse(readFileSync(join(library, "package.json"), "utf8"));
    return `${name} ${version} (${license})\n\n${noticeOf(library)}`;
  });
  writeFileSync(join(directory, "THIRD-PARTY-LICENSES"), notices.join(`\n${"-".repeat(80)}\n`));
  copyFileSync(join(root, "LICENSE"), join(directory, "LICENSE"));
}
