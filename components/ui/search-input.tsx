"use client";

import { Search } from "lucide-react";
import { type ReactNode, useEffect, useEffectEvent, useState } from "react";
import { cn } from "./cn.ts";
import { Input } from "./input.tsx";

export const typingPauseMs = 200;

interface SearchInputProps {
  label: string;
  value: string;
  onChange: (value: string) => void;
  placeholder?: string;
  mono?: boolean;
  className?: string;
}

/** A text filter that reports its value when typing pauses. */
export function SearchInput({
  label,
  value,
  onChange,
  placeholder = label,
  mono,
  className,
}: SearchInputProps): ReactNode {
  const [draft, setDraft] = useState<string | null>(null);
  const report = useEffectEvent(onChange);
  if (draft === value) setDraft(null);

  useEffect(() => {
    if (draft === null) return;
    const timer = setTimeout(() => report(draft), typingPauseMs);
    return () => clearTimeout(timer);
  }, [draft]);

  return (
    <div className={cn("relative w-full sm:w-64", className)}>
      <Search className="pointer-events-none absolute inset-y-0 left-2.5 my-auto size-3.5 text-muted" />
      <Input
        type="search"
        aria-label={label}
        placeholder={placeholder}
        mono={mono}
        className="pl-8!"
        value={draft ?? value}
        onChange={setDraft}
      />
    </div>
  );
}
