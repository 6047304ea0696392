"use client";

import { Switch as Primitive } from "radix-ui";
import type { ReactNode } from "react";
import { useControl } from "./field.tsx";

export interface ToggleProps {
  value: boolean;
  onChange: (value: boolean) => void;
  disabled?: boolean;
  "aria-label"?: string;
}

export function Switch({ value, onChange, ...props }: ToggleProps): ReactNode {
  return (
    <Primitive.Root
      {...useControl()}
      checked={value}
      onCheckedChange={onChange}
      className="flex h-4.5 w-8 shrink-0 items-center rounded-full bg-control px-0.5 disabled:opacity-50 aria-checked:bg-accent"
      {...props}
    >
      <Primitive.Thumb className="size-3.5 rounded-full bg-surface data-[state=checked]:translate-x-3.5 motion-safe:transition-transform" />
    </Primitive.Root>
  );
}
