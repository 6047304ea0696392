import type { ComponentProps, ReactNode } from "react";
import { Input } from "../ui/input.tsx";

function localOf(iso: string): string {
  const at = new Date(iso);
  return Number.isNaN(at.getTime())
    ? ""
    : new Date(at.getTime() - at.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}

/** Edits an ISO time, or the empty string, in the reader's zone. */
export function TimeInput({ value, onChange, ...props }: ComponentProps<typeof Input>): ReactNode {
  return (
    <Input
      type="datetime-local"
      max="9999-12-31T00:00"
      value={localOf(value)}
      onChange={(local) => onChange(new Date(local).toJSON() ?? "")}
      {...props}
    />
  );
}
