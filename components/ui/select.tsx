"use client";

import { ChevronDown } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";
import { cn } from "./cn.ts";
import { useControl } from "./field.tsx";

interface SelectProps<Value extends string> extends Omit<ComponentProps<"select">, "value" | "onChange"> {
  value: Value;
  onChange: (value: NoInfer<Value>) => void;
  options: readonly (Value | { value: Value; label: string })[];
}

export function Select<Value extends string>({
  options,
  onChange,
  className,
  ...props
}: SelectProps<Value>): ReactNode {
  return (
    <div className={cn("relative", className)}>
      <select
        {...useControl()}
        className="control appearance-none truncate pr-8!"
        onChange={(event) => onChange(event.target.value as Value)}
        {...props}
      >
        {options
          .map((option) => (typeof option === "string" ? { value: option, label: option } : option))
          .map(({ value, label }) => (
            <option key={value} value={value}>
              {label}
            </option>
          ))}
      </select>
      <ChevronDown className="pointer-events-none absolute inset-y-0 right-2.5 my-auto size-3.5 text-muted" />
    </div>
  );
}
