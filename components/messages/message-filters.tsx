"use client";

import { SlidersHorizontal, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useUrlState } from "../api/use-url-state.ts";
import { reasons } from "../dead-letters/reasons.ts";
import { Button } from "../ui/button.tsx";
import { Field } from "../ui/field.tsx";
import { SearchInput } from "../ui/search-input.tsx";
import { Select } from "../ui/select.tsx";
import { stateOptions } from "./message-states.ts";
import { TimeInput } from "./time-input.tsx";
import { noFilters, searchKeys, useMessageSearch } from "./use-message-search.ts";

const reasonOptions = [
  { value: "", label: "Any, or none" },
  ...Object.entries(reasons).map(([value, { label }]) => ({ value, label })),
];

/** `children` are the actions on what the filters find. */
export function MessageFilters({ children }: { children?: ReactNode }): ReactNode {
  const [filters, setUrl] = useUrlState(noFilters);
  const { narrowed } = useMessageSearch();
  const [opened, setOpened] = useState<boolean | null>(null);
  const inUse = [
    filters.from,
    filters.to,
    filters.filter,
    filters.reason,
    filters.origin,
    filters.subscription,
    filters.customer,
  ].filter(Boolean).length;
  const open = opened ?? inUse > 0;
  const bind = (key: keyof typeof noFilters): { value: string; onChange: (value: string) => void } => ({
    value: filters[key],
    onChange: (value) => {
      // Emptying the last of the further filters must not close them under the cursor.
      setOpened(open);
      setUrl({ [key]: value });
    },
  });
  return (
    <search className="space-y-3">
      <div className="flex flex-wrap gap-2">
        <div className="flex gap-2 max-sm:w-full">
          <Select aria-label="Search by" className="w-36 shrink-0" options={searchKeys} {...bind("by")} />
          <SearchInput
            label="Search messages"
            placeholder={filters.by === "text" ? "Text, a number or an id" : "The exact value"}
            {...bind("q")}
          />
        </div>
        <Select aria-label="State" className="w-36" options={stateOptions} {...bind("state")} />
        <Button icon={SlidersHorizontal} aria-expanded={open} onClick={() => setOpened(!open)}>
          More filters{inUse > 0 && ` (${inUse})`}
        </Button>
        {filters.cause && (
          <Button icon={X} onClick={() => setUrl({ cause: "" })}>
            Show every cause
          </Button>
        )}
        {narrowed && (
          <Button variant="ghost" onClick={() => setUrl(noFilters)}>
            Clear
          </Button>
        )}
        <div className="flex flex-wrap gap-2 empty:hidden sm:ml-auto">{children}</div>
      </div>
      {open && (
        <div className="grid gap-3 rounded-lg border bg-surface p-3 sm:grid-cols-2 xl:grid-cols-[2fr_1.2fr_1.2fr_1fr_1fr]">
          <Field label="Condition" className="max-xl:col-span-full">
            <SearchInput
              mono
              label="Condition"
              placeholder="CEL, such as json.total > 100"
              className="sm:w-full"
              {...bind("filter")}
            />
          </Field>
          <Field label="From">
            <TimeInput {...bind("from")} />
          </Field>
          <Field label="Before">
            <TimeInput {...bind("to")} />
          </Field>
          <Field label="Dead-letter reason">
            <Select options={reasonOptions} {...bind("reason")} />
          </Field>
          <Field label="Dead-lettered from">
            <SearchInput label="Dead-lettered from" placeholder="Queue" className="sm:w-full" {...bind("origin")} />
          </Field>
          <Field label="Customer">
            <SearchInput
              label="Customer"
              placeholder="Its name, or * for all"
              className="sm:w-full"
              {...bind("customer")}
            />
          </Field>
          <Field label="Subscription">
            <SearchInput label="Subscription" placeholder="Its name" className="sm:w-full" {...bind("subscription")} />
          </Field>
        </div>
      )}
    </search>
  );
}
