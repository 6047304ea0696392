import type { ReactNode } from "react";
import type { FieldChange } from "../../common/field-changes.ts";
import type { ShownKind } from "../../server/catalog/shown-kind.ts";
import { DescriptionList } from "../ui/description-list.tsx";
import { differencesOf } from "./describe-fields.ts";

/** The sign has a margin of its own, or a removed 5 would read as minus five. */
function signed(sign: string, lines: string[]): ReactNode {
  return lines.map((line, at) => (
    <span key={at} className="flex">
      <span className="mr-2 w-6 shrink-0 bg-current/10 text-center">{sign}</span>
      <span className="min-w-0 pr-2">{line}</span>
    </span>
  ));
}

/** What a change removed from each setting, and what it added. */
export function Differences({ kind, fields }: { kind: ShownKind; fields: FieldChange[] }): ReactNode {
  const items = differencesOf(kind, fields).map(({ setting, removed, added }) => [
    setting,
    <div
      key={setting}
      className="overflow-clip whitespace-pre-wrap rounded-md font-mono text-xs leading-6 *:block *:no-underline"
    >
      <del className="bg-danger-soft text-danger empty:hidden">{signed("−", removed)}</del>
      <ins className="bg-success-soft text-success empty:hidden">{signed("+", added)}</ins>
    </div>,
  ]);
  if (items.length === 0) return <p className="text-muted">No setting differs.</p>;
  return <DescriptionList items={Object.fromEntries(items)} />;
}
