"use client";

import type { ComponentProps, ReactNode } from "react";
import { cn } from "./cn.ts";
import { useControl } from "./field.tsx";

interface NumberInputProps extends Omit<ComponentProps<"input">, "value" | "onChange"> {
  /** Null while the field is empty. */
  value: number | null;
  onChange: (value: number | null) => void;
  unit?: string;
}

export function NumberInput({ value, onChange, unit, className, ...props }: NumberInputProps): ReactNode {
  return (
    <div className={cn("flex items-center gap-2", className)}>
      <input
        type="number"
        {...useControl()}
        className="control tabular-nums"
        value={value ?? ""}
        onChange={({ target }) => onChange(target.value === "" ? null : target.valueAsNumber)}
        {...props}
      />
      {unit && <span className="shrink-0 text-muted">{unit}</span>}
    </div>
  );
}
