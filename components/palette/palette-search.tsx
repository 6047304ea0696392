"use client";

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Command } from "cmdk";
import { Search } from "lucide-react";
import { useRouter } from "next/navigation";
import { type ReactNode, useEffect, useState } from "react";
import { problemOf } from "../api/problem.ts";
import { useTRPC } from "../api/trpc.ts";
import { type Destination, destinationsFor } from "./destinations.ts";

const longestSearch = 400;

function keyOf({ href, label }: Destination): string {
  return `${href} ${label}`;
}

export function PaletteSearch({ onLeave }: { onLeave: () => void }): ReactNode {
  const router = useRouter();
  const [typed, setTyped] = useState("");
  const [chosen, setChosen] = useState("");
  const [enteredEarly, setEnteredEarly] = useState(false);
  const text = typed.trim();
  const query = useQuery(
    useTRPC().monitoring.search.queryOptions(
      { text: text.slice(0, longestSearch) },
      { enabled: text !== "", placeholderData: keepPreviousData },
    ),
  );
  const searching = text !== "" && (query.isPending || query.isPlaceholderData);
  const destinations = destinationsFor(text, query.data?.results ?? []).filter(
    ({ group }) => !searching || group !== "Search messages",
  );
  const selected = destinations.find((it) => keyOf(it) === chosen) ?? destinations[0];
  const go = ({ href }: Destination): void => {
    router.push(href);
    onLeave();
  };

  // Quick fingers press Enter before the names have come.
  useEffect(() => {
    if (enteredEarly && selected) go(selected);
  });

  return (
    <Command
      label="Search"
      loop
      shouldFilter={false}
      vimBindings={false}
      value={selected ? keyOf(selected) : ""}
      onValueChange={(value) => setChosen(value ?? "")}
      className="flex min-h-0 flex-col"
    >
      <div className="flex items-center gap-2.5 border-b px-4">
        <Search className="text-muted" />
        <Command.Input
          placeholder="A page, a name, a message id or a webhook-id"
          className="h-12 min-w-0 flex-1 text-base outline-none placeholder:text-muted max-sm:text-[16px]"
          value={typed}
          onValueChange={setTyped}
          onKeyDown={({ key }) => setEnteredEarly(key === "Enter" && !selected)}
        />
      </div>
      {query.error && (
        <p role="alert" className="border-b px-4 py-2 text-danger">
          Names could not be searched. {problemOf(query.error).detail}
        </p>
      )}
      <Command.List
        label="Results"
        aria-busy={searching || undefined}
        className="min-h-20 scroll-py-8 overflow-y-auto p-1.5"
      >
        {Array.from(
          Map.groupBy(destinations, ({ group }) => group),
          ([group, members]) => (
            <Command.Group
              key={group}
              heading={<span className="block px-2.5 py-1.5 text-muted text-xs">{group}</span>}
            >
              {members.map((destination) => (
                <Command.Item
                  key={keyOf(destination)}
                  value={keyOf(destination)}
                  onSelect={() => go(destination)}
                  className="flex h-8 cursor-pointer items-center gap-2.5 rounded-md px-2.5 aria-selected:bg-accent-soft aria-selected:text-accent max-sm:h-10"
                >
                  <destination.icon className="text-muted" />
                  <span className="min-w-0 flex-1 truncate">{destination.label}</span>
                  <span className="max-w-1/2 truncate text-muted text-xs">{destination.hint}</span>
                </Command.Item>
              ))}
            </Command.Group>
          ),
        )}
      </Command.List>
      <p className="border-t px-4 py-2 text-muted text-xs max-sm:hidden">
        ↑ ↓ to choose · Enter to open · Esc to close
      </p>
    </Command>
  );
}
