"use client";

import type { LucideIcon } from "lucide-react";
import { RadioGroup } from "radix-ui";
import type { ReactNode } from "react";

export interface Choice {
  label: string;
  icon: LucideIcon;
  purpose: string;
}

interface ChoiceCardsProps<Value extends string> {
  label: string;
  value: Value;
  onChange: (value: NoInfer<Value>) => void;
  choices: Record<Value, Choice>;
}

/** One of a few options that each need a sentence. */
export function ChoiceCards<Value extends string>({
  label,
  value,
  onChange,
  choices,
}: ChoiceCardsProps<Value>): ReactNode {
  return (
    <RadioGroup.Root
      aria-label={label}
      value={value}
      onValueChange={(next) => onChange(next as Value)}
      className="relative grid gap-2 sm:auto-cols-fr sm:grid-flow-col"
    >
      {Object.entries<Choice>(choices).map(([value, { label, icon: Icon, purpose }]) => (
        <RadioGroup.Item
          key={value}
          value={value}
          className="group flex flex-col gap-1 rounded-lg border border-line-strong px-3 py-2.5 text-left hover:bg-subtle aria-checked:border-accent aria-checked:bg-accent-soft"
        >
          <span className="flex items-center gap-1.5 font-medium group-aria-checked:text-accent">
            <Icon />
            {label}
          </span>
          <span className="text-muted text-xs">{purpose}</span>
        </RadioGroup.Item>
      ))}
    </RadioGroup.Root>
  );
}
