import { globSync, readFileSync } from "node:fs";
import { findPackageJSON } from "node:module";
import { join } from "node:path";
import { root, writeLicenses } from "./bundle.ts";

const SOURCES = "{app,components,common}/**/*.{ts,tsx,css}";
const read = (file: string): string => readFileSync(file, "utf8");

/** Finds the package.json of each library, as the package with this one would. */
function manifestsOf(names: string[], manifest: string): string[] {
  return names.flatMap((name) => findPackageJSON(name, manifest) ?? []);
}

/** The built dashboard holds copies of the libraries and fonts that it imports, and of those that they depend on. */
export function writeDashboardLicenses(directory: string): void {
  const files = globSync(SOURCES, { cwd: root, exclude: ["**/*.test.*"] });
  const sources = files.map((file) => read(join(root, file))).join("\n");
  const own = join(root, "package.json");
  const { dependencies, devDependencies } = JSON.parse(read(own));
  const imported = Object.keys({ ...dependencies, ...devDependencies }).filter((name) =>
    new RegExp(`(from |import[ (])"${name}["/]`).test(sources),
  );
  // Next.js imports react-dom for the pages.
  const manifests = new Set(manifestsOf([...imported, "react-dom"], own));
  for (const manifest of manifests) {
    const names = Object.keys(JSON.parse(read(manifest)).dependencies ?? {});
    for (const found of manifestsOf(names, manifest)) manifests.add(found);
  }
  writeLicenses([...manifests], directory);
}
