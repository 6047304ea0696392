"use client";

import { Check, Minus } from "lucide-react";
import { Checkbox as Primitive } from "radix-ui";
import type { ReactNode } from "react";
import { useControl } from "./field.tsx";
import type { ToggleProps } from "./switch.tsx";

export function Checkbox({ value, onChange, mixed, ...props }: ToggleProps & { mixed?: boolean }): ReactNode {
  const Mark = mixed ? Minus : Check;
  return (
    <Primitive.Root
      {...useControl()}
      checked={mixed ? "indeterminate" : value}
      onCheckedChange={(checked) => onChange(checked === true)}
      className="relative flex size-4 shrink-0 items-center justify-center rounded-sm border border-accent bg-accent text-on-solid after:absolute after:-inset-2.5 disabled:opacity-50 data-[state=unchecked]:border-control data-[state=unchecked]:bg-surface"
      {...props}
    >
      <Primitive.Indicator>
        <Mark className="size-3 stroke-3" />
      </Primitive.Indicator>
    </Primitive.Root>
  );
}
