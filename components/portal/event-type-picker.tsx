"use client";

import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { useTRPC } from "../api/trpc.ts";
import { BodyViewer } from "../ui/body-viewer.tsx";
import { Button } from "../ui/button.tsx";
import { Checkbox } from "../ui/checkbox.tsx";
import { Field } from "../ui/field.tsx";
import { formatCount } from "../ui/format.ts";
import { QueryBoundary } from "../ui/query-boundary.tsx";
import { SearchInput } from "../ui/search-input.tsx";
import type { EventType } from "./portal-data.ts";

const SEARCHED_FROM = 8;
const MOST_SHOWN = 100;

export function Example({ name }: { name: string }): ReactNode {
  const query = useQuery(useTRPC().portal.eventType.queryOptions({ name }));
  return (
    <QueryBoundary query={query}>
      {({ example }) => <BodyViewer label={`Example of ${name}`} body={example} />}
    </QueryBoundary>
  );
}

interface OptionProps extends EventType {
  value: boolean;
  onChange: (value: boolean) => void;
}

function Option({ name, description, hasExample, ...toggle }: OptionProps): ReactNode {
  const [shown, show] = useState(false);
  return (
    <li className="space-y-2 py-1.5 pr-1.5 pl-3">
      <div className="flex items-start gap-2.5">
        <Field inline label={name} hint={description} className="wrap-anywhere flex-1 py-1">
          <Checkbox {...toggle} />
        </Field>
        {hasExample && (
          <Button
            size="sm"
            variant="ghost"
            aria-label={`Example of ${name}`}
            aria-expanded={shown}
            onClick={() => show(!shown)}
          >
            Example
          </Button>
        )}
      </div>
      {shown && <Example name={name} />}
    </li>
  );
}

interface EventTypePickerProps {
  eventTypes: EventType[];
  value: string[];
  onChange: (value: string[]) => void;
}

export function EventTypePicker({ eventTypes, value, onChange }: EventTypePickerProps): ReactNode {
  const [search, setSearch] = useState("");
  const wanted = search.trim().toLowerCase();
  const found = eventTypes.filter(({ name, description }) => `${name} ${description}`.toLowerCase().includes(wanted));
  const names = found.map(({ name }) => name);
  const allChosen = names.every((name) => value.includes(name));
  const choose = (some: string[], chosen: boolean): void =>
    onChange([...value.filter((name) => !some.includes(name)), ...(chosen ? some : [])]);
  return (
    <div className="space-y-2">
      {eventTypes.length >= SEARCHED_FROM && (
        // Enter would send the form around it.
        <search onKeyDown={(event) => event.key === "Enter" && event.preventDefault()}>
          <SearchInput label="Search event types" className="sm:w-full" value={search} onChange={setSearch} />
        </search>
      )}
      <div className="overflow-clip rounded-lg border">
        <div className="flex h-9 items-center justify-between border-b bg-canvas pr-1 pl-3 text-muted text-xs">
          <span role="status">{formatCount(value.length)} selected</span>
          {found.length > 0 && (
            <Button size="sm" variant="ghost" onClick={() => choose(names, !allChosen)}>
              {allChosen ? "Clear" : "Select"} {wanted ? "these" : "all"}
            </Button>
          )}
        </div>
        <ul aria-label="Event types" className="relative max-h-[max(12rem,100dvh-34rem)] divide-y overflow-y-auto">
          {found.slice(0, MOST_SHOWN).map((type) => (
            <Option
              key={type.name}
              {...type}
              value={value.includes(type.name)}
              onChange={(on) => choose([type.name], on)}
            />
          ))}
          {found.length === 0 && <li className="p-4 text-center text-muted">No event type matches.</li>}
          {found.length > MOST_SHOWN && (
            <li className="p-3 text-center text-muted">
              Search to find the other {formatCount(found.length - MOST_SHOWN)}.
            </li>
          )}
        </ul>
      </div>
    </div>
  );
}
