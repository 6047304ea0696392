"use client";

import type { LucideIcon } from "lucide-react";
import { RadioGroup } from "radix-ui";
import type { ReactNode } from "react";

interface SegmentedProps<Value extends string> {
  label: string;
  value: Value;
  onChange: (value: NoInfer<Value>) => void;
  /** An option with an icon shows only the icon. */
  options: readonly { value: Value; label: string; icon?: LucideIcon }[];
}

export function Segmented<Value extends string>({ label, value, onChange, options }: SegmentedProps<Value>): ReactNode {
  return (
    <RadioGroup.Root
      aria-label={label}
      value={value}
      onValueChange={(next) => onChange(next as Value)}
      className="inline-flex w-fit shrink-0 rounded-md bg-subtle p-0.5"
    >
      {options.map(({ value, label, icon: Icon }) => (
        <RadioGroup.Item
          key={value}
          value={value}
          aria-label={Icon && label}
          title={Icon && label}
          className="flex h-6 items-center rounded-sm px-2 font-medium text-muted text-xs ring-line-strong hover:text-ink aria-checked:bg-surface aria-checked:text-ink aria-checked:ring-1"
        >
          {Icon ? <Icon className="size-3.5" /> : label}
        </RadioGroup.Item>
      ))}
    </RadioGroup.Root>
  );
}
