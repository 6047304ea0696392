import { z } from "zod";
import type { Fields } from "./without-defaults.ts";

export const VariableName = z.string().regex(/^[A-Za-z_]\w{0,399}$/, "must be the name of an environment variable");

export const SecretReference = z
  .strictObject({ env: VariableName })
  .describe(
    "The environment variable that holds the secret, where `signalbox apply` runs. The Import page asks for it.",
  );

export const HOW_TO_GIVE = "Give its value under Secrets on the Import page, or in the command's environment.";

export function fieldAt(item: unknown, path: string): unknown {
  return path.split(".").reduce((at, key) => (at as Fields | null | undefined)?.[key], item);
}

/** A copy, since an alias may share the original with other items. */
export function withField(item: Fields, path: string, value: unknown): Fields {
  const [key = "", ...rest] = path.split(".");
  return { ...item, [key]: rest.length > 0 ? withField(item[key] as Fields, rest.join("."), value) : value };
}
