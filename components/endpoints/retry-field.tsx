"use client";

import type { ReactNode } from "react";
import { problemOf } from "../api/problem.ts";
import { Field } from "../ui/field.tsx";
import { formatDuration, pluralise } from "../ui/format.ts";
import { Input } from "../ui/input.tsx";
import { readDelays } from "./retry-delays.ts";

function describe(text: string): string {
  try {
    const { delaysSeconds } = readDelays(text);
    if (!delaysSeconds) return "The wait before each retry, such as 30s, 5m, 2h, or none.";
    if (delaysSeconds.length === 0) return "The first failure is final. Leave it blank for the default.";
    const total = formatDuration(1000 * delaysSeconds.reduce((sum, seconds) => sum + seconds));
    return `${pluralise(delaysSeconds.length, "retry", "retries")} over about ${total}. Leave it blank for the default, or write none.`;
  } catch (error) {
    return problemOf(error).detail;
  }
}

export function RetryField({
  name,
  ...input
}: {
  name: string;
  value: string;
  onChange: (value: string) => void;
}): ReactNode {
  return (
    <Field label="Retry after" name={name} hint={describe(input.value)}>
      <Input mono placeholder="By default, for about 3 days" {...input} />
    </Field>
  );
}
