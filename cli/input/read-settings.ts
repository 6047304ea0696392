import { decodeText } from "../../common/decode-text.ts";
import { readYaml } from "../../common/read-yaml.ts";
import { readBytes } from "./read-input.ts";

/** Reads one object from a JSON or YAML file. */
export async function readSettings(file: string): Promise<Record<string, unknown>> {
  const settings = readYaml(decodeText(await readBytes(file))).value;
  // An empty file is what a failed export leaves, and a put from it would reset every setting.
  if (settings === null || typeof settings !== "object" || Array.isArray(settings))
    throw new Error("The file must hold one object, in JSON or YAML.");
  return settings as Record<string, unknown>;
}
