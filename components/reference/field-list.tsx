import type { ReactNode } from "react";
import type { Field } from "../../client/reference/fields.ts";
import { Section } from "../ui/card.tsx";
import { Code } from "../ui/code-block.tsx";

function typeText({ type, list, nullable }: Field): string {
  return `${list ? "list of " : ""}${type}${nullable ? " or null" : ""}`;
}

function FieldRow({ field, answer }: { field: Field; answer: boolean }): ReactNode {
  const { path, required, choices, description } = field;
  const fallback = answer || field.type === "object" ? undefined : JSON.stringify(field.default);
  return (
    <li className="space-y-1 py-2 pr-3" style={{ paddingLeft: `${path.length * 0.875}rem` }}>
      <p className="flex flex-wrap items-baseline gap-x-2 text-muted text-xs">
        <span className="wrap-anywhere font-medium font-mono text-ink">{path.at(-1)}</span>
        <span>{typeText(field)}</span>
        {required && !answer && <span className="text-warning">required</span>}
        {!required && answer && <span>may be absent</span>}
        {fallback && <span className="wrap-anywhere">default {fallback}</span>}
      </p>
      {description && <p className="text-muted">{description}</p>}
      {choices.length > 0 && (
        <p className="flex flex-wrap gap-1">
          {choices.map((choice) => (
            <Code key={choice}>{choice}</Code>
          ))}
        </p>
      )}
    </li>
  );
}

interface FieldListProps {
  title: string;
  fields: Field[];
  answer?: boolean;
}

export function FieldList({ title, fields, answer = false }: FieldListProps): ReactNode {
  if (fields.length === 0) return null;
  return (
    <Section title={title}>
      <ul className="divide-y rounded-lg border">
        {fields.map((field) => (
          <FieldRow key={field.path.join(".")} field={field} answer={answer} />
        ))}
      </ul>
    </Section>
  );
}
