import { z } from "zod";
import { keyOf } from "../../catalog/kinds.ts";
import type { ManagerRef } from "../../catalog/refs.ts";
import { Refusal } from "../../platform/errors.ts";
import { didYouMean } from "../../platform/near-names.ts";
import { Turn } from "../../platform/turn.ts";
import { Version } from "./file-schema.ts";
import { type Path, readYaml, type YamlFile } from "./read-yaml.ts";
import { fieldAt, SecretReference, withField } from "./secret-references.ts";
import { SECTIONS, type Section } from "./sections.ts";
import type { Fields } from "./without-defaults.ts";

const MOST_FAULTS = 20;

/** Collects what is wrong with a file, so that one run names it all. */
export class Faults {
  readonly #file: YamlFile;
  readonly #found: { line: number; refusal: Refusal }[] = [];

  constructor(file: YamlFile) {
    this.#file = file;
  }

  add(path: Path, cause: string | Refusal): void {
    const refusal = typeof cause === "string" ? new Refusal("invalid_request", cause) : cause;
    this.#found.push({ line: this.#file.lineOf(path), refusal });
    if (this.#found.length === MOST_FAULTS) this.refuseAny();
  }

  refuseAny(): void {
    const found = this.#found.toSorted((a, b) => a.line - b.line);
    if (!found[0]) return;
    const lines = found.map(({ line, refusal }) => `Line ${line}: ${refusal.message}`);
    throw new Refusal(found[0].refusal.code, lines.join("\n"));
  }
}

export interface Item {
  section: Section;
  path: Path;
  input: ManagerRef;
  /** The secrets whose variables were not given, by their field. */
  unset: Map<string, string>;
}

export interface Configuration {
  file: YamlFile;
  items: Item[];
}

const Outline = z.strictObject({
  version: Version,
  ...Object.fromEntries(
    SECTIONS.map(({ key }) => [key, z.array(z.unknown(), 'must be a list, whose items begin "- name: …"').nullish()]),
  ),
});

function describeIssues(faults: Faults, at: Path, schema: z.ZodObject, { issues }: z.ZodError): void {
  for (const issue of issues) {
    if (issue.code !== "unrecognized_keys") {
      const unquoted = issue.code === "invalid_type" && /string, received (number|boolean)/.test(issue.message);
      const message = unquoted ? "must be text. Put it in quotes." : issue.message;
      faults.add([...at, ...issue.path], [issue.path.join("."), message].filter(Boolean).join(": "));
      continue;
    }
    for (const key of issue.keys) {
      const hint = issue.path.length === 0 ? didYouMean(key, Object.keys(schema.shape)) : "";
      faults.add([...at, ...issue.path, key], `There is no setting "${[...issue.path, key].join(".")}".${hint}`);
    }
  }
}

function readItem(section: Section, path: Path, given: unknown, env: Map<string, string>, faults: Faults): Item[] {
  const unset = new Map<string, string>();
  let item = given;
  for (const field of section.secrets) {
    const written = fieldAt(item, field);
    if (written === undefined) continue;
    const variable = SecretReference.safeParse(written).data?.env;
    if (!variable) {
      faults.add([...path, ...field.split(".")], `${field}: a secret stays out of the file. Write { env: VARIABLE }.`);
      return [];
    }
    const secret = env.get(variable) || undefined;
    if (!secret) unset.set(field, variable);
    item = withField(item as Fields, field, secret);
  }
  const parsed = section.input.safeParse(item);
  if (parsed.success) return [{ section, path, input: parsed.data as ManagerRef, unset }];
  describeIssues(faults, path, section.input, parsed.error);
  return [];
}

/** `env` holds the variables that the caller sent. The server's own environment is never read. */
export async function readConfiguration(text: string, env: Map<string, string>): Promise<Configuration> {
  const file = await readYaml(text);
  const faults = new Faults(file);
  const outline = Outline.safeParse(file.value ?? {});
  if (outline.error) describeIssues(faults, [], Outline, outline.error);
  faults.refuseAny();
  const items: Item[] = [];
  const turn = new Turn();
  for (const section of SECTIONS) {
    const seen = new Map<string, Path>();
    for (const [index, given] of ((file.value as Record<string, unknown[] | null>)[section.key] ?? []).entries()) {
      for (const item of readItem(section, [section.key, index], given, env, faults)) {
        const { name, manager } = item.input;
        const first = seen.get(keyOf(section.kind, name, manager));
        if (first) faults.add(item.path, `The ${section.kind} "${name}" is already on line ${file.lineOf(first)}.`);
        seen.set(keyOf(section.kind, name, manager), item.path);
        items.push(item);
      }
      if (turn.isOver) await turn.next();
    }
  }
  faults.refuseAny();
  return { file, items };
}
