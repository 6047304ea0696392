"use client";

import { useState } from "react";
import { readEtag } from "../../common/etag.ts";
import type { ShownKind } from "../../server/catalog/shown-kind.ts";
import { changedFrom, type FormState, same, useFormState } from "../ui/use-form.ts";
import { Conflict } from "./conflict.tsx";
import { type Edits, type FieldGroup, mergeEdits } from "./merge-edits.ts";
import { useOnLatest, type Versioned, wasRemade } from "./use-object.ts";

/** To be spread into the input of a put or a patch. */
export type Condition = { ifMatch: string } | { ifNoneMatch: "*" };

interface ObjectForm<Stored, Values> {
  kind: ShownKind;
  /** Undefined in a form that creates one. That form never replaces an object which has the name already. */
  object: Stored;
  valuesOf: (object: NoInfer<Stored>) => Values;
  /** Gives the object as it was saved, or undefined if this submit was not one that saves. */
  save: (values: Values, condition: Condition) => Promise<NoInfer<Stored> | undefined>;
  groups?: FieldGroup<NoInfer<Values>>[];
  /** The fields for secrets, which are blank whatever is stored. */
  secrets?: readonly (keyof NoInfer<Values>)[];
  /** The dotted path of the setting that a field edits, where that is not the field's own name. */
  settingOf?: (field: string) => string;
}

interface State<Stored, Values> extends Edits<Values> {
  /** The newest version that the form has taken in. A save is made only if the object is still at it. */
  seen: Stored;
  /** The last version with which nothing conflicted. */
  agreed: Stored;
}

function isLater(one: Versioned, other: Versioned): boolean {
  const [a, b] = [readEtag(one.etag), readEtag(other.etag)];
  return (a.created - b.created || a.revision - b.revision) > 0;
}

/**
 * The form of a named object. Other people's changes flow into the fields that were not touched here, whether a refresh
 * brings them or a save runs into them. A field that both changed keeps what was typed, and holds the save until the
 * person has chosen between the two values.
 */
export function useObjectForm<Stored extends Versioned | undefined, Values extends object>({
  kind,
  object,
  valuesOf,
  save,
  groups = [],
  secrets = [],
  settingOf = (field) => field,
}: ObjectForm<Stored, Values>): FormState<Values> {
  type Held = State<Stored, Values>;
  const onLatest = useOnLatest(kind);
  const startFrom = (seen: Stored): Held => ({ seen, agreed: seen, values: valuesOf(seen), conflicts: [] });
  const [state, setState] = useState(() => startFrom(object));
  const { seen, agreed, values, conflicts } = state;
  const stored = valuesOf(seen);

  function unseenChanges(earlier: Stored, latest: Stored): (keyof Values)[] {
    if (!earlier || !latest) return [];
    if (wasRemade(earlier, latest)) return Object.keys(values) as (keyof Values)[];
    return readEtag(earlier.etag).secrets !== readEtag(latest.etag).secrets ? [...secrets] : [];
  }

  function follow(held: Held, latest: Stored): Held {
    const change = { before: valuesOf(held.seen), after: valuesOf(latest), unseen: unseenChanges(held.seen, latest) };
    const agreed = held.conflicts.length > 0 ? held.agreed : held.seen;
    return { ...mergeEdits(held, change, groups), seen: latest, agreed };
  }

  async function send(): Promise<void> {
    let sent = state;
    function requireAgreement(): void {
      if (sent.conflicts.length > 0)
        throw new Error("Nothing was saved. Choose which values to keep, then save again.");
    }
    function catchUp(latest: Stored): void {
      setState((held) => follow(held, latest));
      sent = follow(sent, latest);
      requireAgreement();
    }
    requireAgreement();
    const saved = await (seen
      ? onLatest(seen, (ifMatch) => save(sent.values, { ifMatch }), catchUp)
      : save(values, { ifNoneMatch: "*" }));
    // What was sent may come back in another form, as "60s" does as "1m". Only what was typed meanwhile stays.
    if (saved)
      setState((held) => ({
        ...startFrom(saved),
        values: { ...valuesOf(saved), ...changedFrom(sent.values, held.values) },
      }));
  }

  const dirty = !same(values, stored);
  const form = useFormState<Values>({
    ...{ values, dirty, unsaved: dirty, send },
    set: (changes) => setState((held) => ({ ...held, values: { ...held.values, ...changes } })),
    reset: () => setState((held) => startFrom(held.seen)),
  });
  // During a save, a refresh may bring our own change, which must not be taken for somebody else's.
  if (object && seen && !form.pending && isLater(object, seen)) setState(follow(state, object));

  function settle(keep: "mine" | "theirs"): void {
    const theirs = keep === "theirs" ? Object.fromEntries(conflicts.map((key) => [key, stored[key]])) : {};
    setState({ ...state, values: { ...values, ...theirs }, conflicts: [] });
    form.clearProblem();
  }

  if (!seen || !agreed || conflicts.length === 0) return form;
  // If a group's first field conflicts, only that is shown: the other fields are blank on the side that does not use them.
  const hidden = groups.flatMap(([decider, ...dependents]) => (conflicts.includes(decider) ? dependents : []));
  const fields = conflicts
    .filter((key) => !hidden.includes(key))
    .map((key) => ({
      setting: settingOf(String(key)),
      ...(secrets.includes(key) ? { secret: true } : { theirs: stored[key], mine: values[key] }),
    }));
  return {
    ...form,
    notice: <Conflict {...{ kind, agreed, fields }} object={seen} problem={form.problem} onSettle={settle} />,
  };
}
