"use client";

import type { ComponentProps, ReactNode } from "react";
import { cn } from "./cn.ts";
import { useControl } from "./field.tsx";

type TextProps<Tag extends "input" | "textarea"> = Omit<ComponentProps<Tag>, "value" | "onChange"> & {
  value: string;
  onChange: (value: string) => void;
  mono?: boolean;
};

const literal = { autoComplete: "off", autoCapitalize: "off", spellCheck: false };

export function Input({ onChange, mono, className, ...props }: TextProps<"input">): ReactNode {
  return (
    <input
      {...literal}
      {...useControl()}
      className={cn("control", mono && "font-mono", className)}
      onChange={(event) => onChange(event.target.value)}
      {...props}
    />
  );
}

export function Textarea({ onChange, mono, className, ...props }: TextProps<"textarea">): ReactNode {
  return (
    <textarea
      rows={4}
      {...literal}
      {...useControl()}
      className={cn("control h-auto! py-1.5", mono && "font-mono", className)}
      onChange={(event) => onChange(event.target.value)}
      {...props}
    />
  );
}
