import { z } from "zod";
import { isGroup } from "../../../common/field-changes.ts";
import { describeFault, faultsOf } from "../../../common/input-wording.ts";
import { type Path, readYaml, type YamlFile } from "../../../common/read-yaml.ts";
import { type Kind, keyOf } from "../../catalog/kinds.ts";
import type { ManagerRef } from "../../catalog/refs.ts";
import { Refusal, readingFile } from "../../platform/errors.ts";
import { Version } from "./file-schema.ts";
import { FILE_SECTIONS, type FileSection } from "./file-sections.ts";
import { fieldAt, HOW_TO_GIVE, SecretReference, withField } from "./secret-references.ts";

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

/** `action.queues.0` as keys and indexes. */
export function pathOfField(field: string): Path {
  return field.split(".").map((key) => (/^\d+$/.test(key) ? Number(key) : key));
}

export function idOf(kind: Kind, name: string, manager?: string): string {
  return `${kind} ${keyOf(kind, name, manager)}`;
}

export interface Item {
  section: FileSection;
  path: Path;
  input: ManagerRef;
  /** The secrets whose variables were not given, by their field. */
  unset: Map<string, string>;
}

export interface Configuration {
  file: YamlFile;
  items: Item[];
}

const Outline = z.strictObject(
  {
    version: Version,
    ...Object.fromEntries(
      FILE_SECTIONS.map(({ key }) => [
        key,
        z.array(z.unknown(), 'must be a list, whose items begin "- name: …"').nullish(),
      ]),
    ),
  },
  {
    error: ({ code }) =>
      code === "invalid_type"
        ? 'The file must begin with "version: 1", and go on with lists such as "queues:".'
        : undefined,
  },
);

function describeIssues(faults: Faults, at: Path, error: z.ZodError): void {
  for (const fault of faultsOf(error)) faults.add([...at, ...fault.path], describeFault(fault));
}

function readItem(section: FileSection, path: Path, given: unknown, env: Map<string, string>, faults: Faults): Item[] {
  const unset = new Map<string, string>();
  if (!isGroup(given)) {
    faults.add(path, `An item of ${section.key} must begin "- name: …".`);
    return [];
  }
  let item = given;
  if (item.description === null) item = { ...item, description: "" };
  for (const field of section.secrets) {
    const written = fieldAt(item, field);
    if (written === undefined) continue;
    const variable = SecretReference.safeParse(written).data?.env;
    if (!variable) {
      faults.add(
        [...path, ...field.split(".")],
        `${field}: a secret stays out of the file. Write { env: VARIABLE }. ${HOW_TO_GIVE}`,
      );
      return [];
    }
    const secret = env.get(variable) || undefined;
    if (!secret) unset.set(field, variable);
    item = withField(item, field, secret);
  }
  const parsed = section.input.safeParse(item);
  if (parsed.success) return [{ section, path, input: parsed.data as ManagerRef, unset }];
  describeIssues(faults, path, parsed.error);
  return [];
}

/** `env` holds the variables that the caller sent. The server's own environment is never read. */
export function readConfiguration(text: string, env: Map<string, string>): Configuration {
  const file = readingFile(() => readYaml(text));
  const faults = new Faults(file);
  const outline = Outline.safeParse(file.value ?? {});
  if (outline.error) describeIssues(faults, [], outline.error);
  faults.refuseAny();
  const items: Item[] = [];
  const seen = new Map<string, Item>();
  for (const section of FILE_SECTIONS) {
    for (const [index, given] of ((file.value as Record<string, unknown[] | null>)[section.key] ?? []).entries()) {
      for (const item of readItem(section, [section.key, index], given, env, faults)) {
        const { name, manager } = item.input;
        const first = seen.get(idOf(section.kind, name, manager));
        if (first)
          faults.add(item.path, `The ${first.section.noun} "${name}" is already on line ${file.lineOf(first.path)}.`);
        seen.set(idOf(section.kind, name, manager), item);
        items.push(item);
      }
    }
  }
  faults.refuseAny();
  return { file, items };
}
