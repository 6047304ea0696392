import { join } from "node:path";
import { provideCondaPackage } from "../../bin/tool-cache.js";

/** A peer that is not installed. The run says so and goes on without it. */
export class MissingPeer extends Error {}

/** The path of a program from the conda-forge package of the same name, which is installed into the cache if need be. */
export async function provideStore(name: string, major: number): Promise<string> {
  const folder = await provideCondaPackage(name, major, console.error);
  if (!folder) throw new MissingPeer(`${name} ${major} comes from conda-forge, which takes micromamba, mamba or conda`);
  return join(folder, name);
}
