"use client";

import { Braces, Plus, X } from "lucide-react";
import type { ReactNode } from "react";
import { Button, IconButton } from "../ui/button.tsx";
import { cn } from "../ui/cn.ts";
import { Input } from "../ui/input.tsx";
import { Select } from "../ui/select.tsx";
import { CelEditor, FaultNote } from "./cel-editor.tsx";
import {
  blankClause,
  type Clause,
  numberPattern,
  operators,
  operatorsFor,
  properties,
  readClause,
  takesValue,
  withProperty,
  writeClause,
} from "./clause.ts";
import type { Condition, Fault } from "./rule-values.ts";

const propertyOptions = Object.entries(properties).map(([value, { label }]) => ({
  value: value as Clause["property"],
  label,
}));

function conditionOf(clause: Clause): Condition {
  return { clause, source: writeClause(clause) };
}

function ClauseFields({
  label,
  clause,
  onChange,
}: {
  label: string;
  clause: Clause;
  onChange: (clause: Clause) => void;
}): ReactNode {
  const { property, path, operator, value } = clause;
  const { example } = properties[property];
  const numeric = operators[operator].tests === "number" && {
    required: true,
    pattern: numberPattern,
    title: "A number, such as 100 or -2.5",
    placeholder: "100",
  };
  return (
    <div className="grid @lg:grid-cols-[1.05fr_1.1fr_1.2fr_0.9fr] @xs:grid-cols-2 grid-cols-1 gap-2">
      <Select
        aria-label={`Property of ${label}`}
        className={cn("min-w-0", !example && "@xs:col-span-2")}
        options={propertyOptions}
        value={property}
        onChange={(next) => onChange(withProperty(clause, next))}
      />
      {example && (
        <Input
          mono
          required
          aria-label={`Field of ${label}`}
          placeholder={example}
          value={path}
          onChange={(path) => onChange({ ...clause, path })}
        />
      )}
      <Select
        aria-label={`Operator of ${label}`}
        className={cn("min-w-0", !takesValue(operator) && "@xs:col-span-2")}
        options={operatorsFor(property).map((value) => ({ value, label: operators[value].label }))}
        value={operator}
        onChange={(operator) => onChange({ ...clause, operator })}
      />
      {takesValue(operator) && (
        <Input
          mono
          aria-label={`Value of ${label}`}
          placeholder="Value"
          {...numeric}
          value={value}
          onChange={(value) => onChange({ ...clause, value })}
        />
      )}
    </div>
  );
}

interface RowProps {
  label: string;
  condition: Condition;
  fault: Fault | undefined;
  onChange: (condition: Condition) => void;
}

function ConditionRow({ label, condition: { source, clause }, fault, onChange }: RowProps): ReactNode {
  const readable = clause ?? (source.trim() ? readClause(source) : blankClause);
  return (
    <div className="@container min-w-0 flex-1 space-y-1.5">
      {clause ? (
        <>
          <ClauseFields label={label} clause={clause} onChange={(next) => onChange(conditionOf(next))} />
          <FaultNote fault={fault} />
        </>
      ) : (
        <CelEditor
          label={`CEL of ${label}`}
          placeholder="json.items.exists(i, i.qty > 2)"
          fault={fault}
          value={source}
          onChange={(source) => onChange({ source, clause: null })}
        />
      )}
      <div className="flex items-baseline justify-between gap-3 text-muted text-xs">
        {clause ? (
          <code className="wrap-anywhere min-w-0">{source}</code>
        ) : (
          <span>{readable ? "Ctrl+Space lists the names." : "Only CEL can say this."}</span>
        )}
        {readable && (
          <button
            type="button"
            className="link shrink-0"
            onClick={() => onChange(clause ? { source, clause: null } : conditionOf(readable))}
          >
            {clause ? "Edit as CEL" : "Edit in the form"}
          </button>
        )}
      </div>
    </div>
  );
}

interface ConditionFieldsProps {
  value: Condition[];
  onChange: (value: Condition[]) => void;
  faults: Fault[];
}

export function ConditionFields({ value, onChange, faults }: ConditionFieldsProps): ReactNode {
  return (
    <>
      {value.map((condition, index) => {
        const label = `condition ${index + 1}`;
        return (
          <div key={label} className="flex items-start gap-1.5 max-sm:border-b max-sm:pb-4">
            <span className="w-7 shrink-0 font-medium text-muted text-xs leading-8 max-sm:hidden">
              {index === 0 ? "If" : "and"}
            </span>
            <ConditionRow
              label={label}
              condition={condition}
              fault={condition.source ? faults.find(({ field }) => field === `conditions.${index}`) : undefined}
              onChange={(next) => onChange(value.with(index, next))}
            />
            <IconButton
              label={`Remove ${label}`}
              icon={X}
              size="sm"
              className="mt-0.5"
              onClick={() => onChange(value.toSpliced(index, 1))}
            />
          </div>
        );
      })}
      <div className="flex flex-wrap gap-2">
        <Button size="sm" icon={Plus} onClick={() => onChange([...value, conditionOf(blankClause)])}>
          Add condition
        </Button>
        <Button
          size="sm"
          variant="ghost"
          icon={Braces}
          onClick={() => onChange([...value, { source: "", clause: null }])}
        >
          Add CEL
        </Button>
      </div>
    </>
  );
}
