import { z } from "zod";
import { faultsOf, wordingOf } from "../../common/input-wording.ts";
import { readSettings } from "../input/read-settings.ts";
import type { Platform } from "./platform.ts";

const MonitorSettings = z.strictObject({
  allow: z.array(z.string().min(1)).default([]),
  manager: z.string().default("main"),
  concurrency: z.coerce.number().int().min(1).max(1000).default(10),
  /** Seconds, as are the next two. No program runs longer, whatever its own timeout. */
  timeout: z.coerce.number().positive().max(2_000_000).optional(),
  /** How soon another monitor takes over if this one dies, and so how long an outage a run outlasts. */
  lease: z.coerce.number().min(1).max(43_200).default(60),
  /** How long running programs may go on once the monitor is told to stop. */
  grace: z.coerce.number().min(0).max(86_400).default(30),
  /** On Windows, what runs `.ps1` programs. */
  powershell: z.string().min(1).optional(),
});
export type MonitorSettings = z.infer<typeof MonitorSettings>;

export type MonitorOptions = { config?: string } & Partial<Record<keyof MonitorSettings, unknown>>;

function check(settings: unknown, nameOf: (key: string) => string): MonitorSettings {
  const parsed = MonitorSettings.safeParse(settings, { error: wordingOf });
  if (parsed.success) return parsed.data;
  throw new Error(
    faultsOf(parsed.error)
      .map(({ path, message }) => `${nameOf(path.join("."))}: ${message}`)
      .join("\n"),
  );
}

async function readSettingsFile(file: string): Promise<MonitorSettings> {
  const content = await readSettings(file).catch(({ message }: Error) => {
    throw new Error(`${file} cannot be read: ${message}`);
  });
  // As a number, a missing value would count as 0.
  const blank = Object.keys(content).find((key) => content[key] === null || content[key] === "");
  if (blank) throw new Error(`${file}, ${blank}: has no value. Give it one, or remove the line.`);
  return check(content, (key) => (key ? `${file}, ${key}` : file));
}

/** Options on the command line win over the file's, and the two lists of programs add up. */
export async function monitorSettings({ config, ...options }: MonitorOptions): Promise<MonitorSettings> {
  const filed = config ? await readSettingsFile(config) : undefined;
  const allow = [filed?.allow ?? [], options.allow ?? []].flat();
  if (allow.length === 0) throw new Error("Name the programs that the monitor may start, with --allow or in --config.");
  return check({ ...filed, ...options, allow }, (key) => `--${key}`);
}

/** The allowed spelling is the one that is started, so that links and `..` in the server's cannot lead elsewhere. */
export function allowedProgram({ identity }: Platform, allow: string[], program: string): string | undefined {
  return allow.find((allowed) => identity(allowed) === identity(program));
}
