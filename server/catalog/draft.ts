import { isDeepStrictEqual } from "node:util";
import type { Scope } from "../identity/tenants/scope.ts";
import { Refusal } from "../platform/errors.ts";
import type { Vault } from "../platform/secrets.ts";
import type { Catalog } from "./catalog.ts";
import { Entries } from "./entries.ts";
import {
  type Definition,
  type Entry,
  type Index,
  type Kind,
  keyOf,
  type Lookup,
  livesOnManager,
  type Ref,
  type SettingsOf,
} from "./kinds.ts";
import { describeMissing } from "./missing.ts";

export interface Change {
  before: Entry | undefined;
  after: Entry | undefined;
}

/** The catalog with unsaved changes on top. REST, MQSC and configuration files all edit one with the same functions. */
export class Draft implements Lookup {
  readonly scope: Scope;
  readonly vault: Vault;
  readonly now: number;
  readonly #base: Catalog;
  readonly #edits = new Map<Kind, Map<string, Change & { rewrite?: boolean }>>();
  readonly #written = new Entries<Entry>();

  constructor(base: Catalog, scope: Scope, vault: Vault, now: number) {
    this.#base = base;
    this.scope = scope;
    this.vault = vault;
    this.now = now;
  }

  find<K extends Kind>(kind: K, name: string, manager?: string): Entry<K> | undefined {
    const edit = this.#edits.get(kind)?.get(keyOf(kind, name, manager));
    return edit ? (edit.after as Entry<K> | undefined) : this.#base.find(kind, name, manager);
  }

  get<K extends Kind>(kind: K, ref: Ref): Entry<K> {
    const found = this.find(kind, ref.name, ref.manager);
    if (!found) throw new Refusal("not_found", describeMissing(this, kind, ref));
    return found;
  }

  /** The object as it is saved, whatever this draft has done to it. */
  stored(kind: Kind, { name, manager }: Ref): Definition | undefined {
    return this.#base.find(kind, name, manager);
  }

  all<K extends Kind>(kind: K): Entry<K>[] {
    return [...this.#unedited(this.#base.all(kind)), ...this.#written.all(kind)] as Entry<K>[];
  }

  where<K extends Kind>(index: Index<K>, group: string): Entry<K>[] {
    const written = this.#written.group(index, group)?.values() ?? [];
    return [...this.#unedited(this.#base.where(index, group)), ...written] as Entry<K>[];
  }

  /** Creates or replaces. Without `sealed`, the object keeps the secrets that it has. */
  put<K extends Kind>(kind: K, ref: Ref, settings: SettingsOf<K>, sealed?: string | null): void {
    const manager = livesOnManager(kind) ? this.get("manager", { name: ref.manager ?? "" }).name : "";
    const secrets = sealed === undefined ? (this.find(kind, ref.name, manager)?.sealed ?? null) : sealed;
    this.#edit(kind, ref, { kind, manager, name: ref.name, settings, sealed: secrets });
  }

  remove(kind: Kind, ref: Ref): void {
    this.get(kind, ref);
    this.#edit(kind, ref, undefined);
  }

  /** Saves the object as a new revision even if its settings are as they were. */
  touch(kind: Kind, ref: Ref): void {
    this.#edit(kind, ref, this.get(kind, ref), true);
  }

  /** What differs from the catalog. */
  changes(): Change[] {
    return [...this.#edits.values()]
      .flatMap((edits) => [...edits.values()])
      .filter(
        ({ before, after, rewrite }) =>
          rewrite || before?.sealed !== after?.sealed || !isDeepStrictEqual(before?.settings, after?.settings),
      );
  }

  #unedited(stored: Entry[]): Entry[] {
    return stored.filter(({ kind, name, manager }) => !this.#edits.get(kind)?.has(keyOf(kind, name, manager)));
  }

  #edit(kind: Kind, { name, manager }: Ref, after: Entry | undefined, rewrite = false): void {
    const edits = this.#edits.get(kind) ?? new Map<string, Change & { rewrite?: boolean }>();
    this.#edits.set(kind, edits);
    const key = keyOf(kind, name, manager);
    this.#written.set(kind, key, after);
    rewrite ||= edits.get(key)?.rewrite ?? false;
    edits.set(key, { before: this.#base.find(kind, name, manager), after, rewrite: rewrite && after !== undefined });
  }
}
