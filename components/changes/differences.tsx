import type { ReactNode } from "react";
import type { FieldChange } from "../../common/field-changes.ts";
import type { Kind } from "../../server/catalog/kinds.ts";
import { DescriptionList } from "../ui/description-list.tsx";
import { differencesOf } from "./describe-fields.ts";

/** What a change removed from each setting, and what it added. */
export function Differences({ kind, fields }: { kind: Kind; fields: FieldChange[] }): ReactNode {
  const items = differencesOf(kind, fields).map(({ setting, removed, added }) => [
    setting,
    <div
      key={setting}
      className="overflow-clip whitespace-pre-wrap rounded-md font-mono text-xs leading-6 *:block *:px-2 *:no-underline"
    >
      {removed.length > 0 && (
        <del className="bg-danger-soft text-danger">{removed.map((line) => `− ${line}`).join("\n")}</del>
      )}
      {added.length > 0 && (
        <ins className="bg-success-soft text-success">{added.map((line) => `+ ${line}`).join("\n")}</ins>
      )}
    </div>,
  ]);
  if (items.length === 0) return <p className="text-muted">No setting differs.</p>;
  return <DescriptionList items={Object.fromEntries(items)} />;
}
