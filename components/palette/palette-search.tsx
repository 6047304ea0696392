"use client";

import { skipToken, useInfiniteQuery } from "@tanstack/react-query";
import { Command } from "cmdk";
import { Search } from "lucide-react";
import { useRouter } from "next/navigation";
import { type ReactNode, useEffect, useState } from "react";
import { problemOf } from "../api/problem.ts";
import { useTRPC } from "../api/trpc.ts";
import { describeProgress } from "../messages/search-progress.ts";
import { Sentence } from "../messages/sentence.tsx";
import { messageIdIn } from "../messages/use-message-search.ts";
import { searchPages, useOngoingSearch } from "../messages/use-ongoing-search.ts";
import { Button } from "../ui/button.tsx";
import { typingPauseMs } from "../ui/search-input.tsx";
import { mayDiscard } from "../ui/unsaved-input.ts";
import { DestinationLine } from "./destination-line.tsx";
import { type Destination, directDestinations, messageDestination, searchDestinations } from "./destinations.ts";
import { useNamedObjects, useRefusedRequests } from "./use-other-finds.ts";

const longestSearch = 256;
const shown = { names: 8, messages: 5 };

/** The text once typing has paused, and until then the empty string. */
function usePaused(text: string): string {
  const [paused, setPaused] = useState("");
  useEffect(() => {
    const timer = setTimeout(() => setPaused(text), typingPauseMs);
    return () => clearTimeout(timer);
  }, [text]);
  return paused === text ? text : "";
}

function keyOf({ href, label }: Destination): string {
  return `${href} ${label}`;
}

export function PaletteSearch({ onLeave }: { onLeave: () => void }): ReactNode {
  const router = useRouter();
  const [typed, setTyped] = useState("");
  const [chosen, setChosen] = useState("");
  const [enteredEarly, setEnteredEarly] = useState(false);
  const text = messageIdIn(typed) ?? typed.trim().slice(0, longestSearch).toWellFormed();
  const paused = usePaused(text);
  const names = useNamedObjects(text, shown.names);
  const refused = useRefusedRequests(paused);
  const input = { text: paused, bodies: false, bodyStarts: true, limit: shown.messages };
  const query = useInfiniteQuery(
    useTRPC().browsing.search.infiniteQueryOptions(paused ? input : skipToken, {
      ...searchPages,
      refetchInterval: false,
    }),
  );
  const search = useOngoingSearch(query, paused, shown.messages);
  const direct = directDestinations(text);
  const messages = search.messages.slice(0, shown.messages).map(messageDestination);
  const destinations = [
    ...direct,
    ...names.destinations,
    ...messages.filter(({ href }) => href !== direct[0]?.href),
    ...refused.destinations,
    ...(text && !names.pending ? searchDestinations(text) : []),
  ];
  const failures = { Names: names.error, Messages: query.error, "Refused requests": refused.error };
  const selected = destinations.find((it) => keyOf(it) === chosen) ?? destinations[0];
  const go = ({ href }: Destination): void => {
    if (!mayDiscard()) return;
    router.push(href);
    onLeave();
  };

  // If Enter was pressed before any result had loaded, the first one is opened when it arrives.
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
          placeholder="An order number, any text, an id, a name or a page"
          className="h-12 min-w-0 flex-1 text-base outline-none placeholder:text-muted max-sm:text-[16px]"
          value={typed}
          onValueChange={(value) => {
            setTyped(value);
            setChosen("");
          }}
          onKeyDown={({ key }) => setEnteredEarly(key === "Enter" && !selected)}
        />
      </div>
      {Object.entries(failures).map(([what, error]) =>
        error ? (
          <p key={what} role="alert" className="border-b px-4 py-2 text-danger">
            {what} could not be searched. {problemOf(error).detail}
          </p>
        ) : null,
      )}
      <Command.List
        label="Results"
        aria-busy={names.pending || undefined}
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
                  className="flex min-h-8 cursor-pointer items-center gap-2.5 rounded-md px-2.5 py-1 aria-selected:bg-accent-soft aria-selected:text-accent max-sm:min-h-10"
                >
                  <DestinationLine destination={destination} />
                </Command.Item>
              ))}
            </Command.Group>
          ),
        )}
      </Command.List>
      {text && !query.error && (
        <div className="flex min-h-10 shrink-0 items-center gap-3 border-t px-4 py-1 text-muted text-xs">
          <p role="status" className="min-w-0 flex-1">
            {search.phase === "finished" && messages.length === 0 && "No message has this. "}
            {search.phase === "paused" && "These are the newest. Choose Anywhere for more. "}
            <Sentence>{describeProgress(search.phase, search.pages)}</Sentence>
          </p>
          {search.pages.length > 0 && (search.phase === "searching" || search.phase === "stopped") && (
            <Button
              size="sm"
              onClick={search.phase === "stopped" ? search.goOn : search.stop}
              // Enter would otherwise open the chosen result.
              onKeyDown={(event) => event.key === "Enter" && event.stopPropagation()}
            >
              {search.phase === "stopped" ? "Go on" : "Stop"}
            </Button>
          )}
        </div>
      )}
      <p className="border-t px-4 py-2 text-muted text-xs max-sm:hidden">
        ↑ ↓ to choose · Enter to open · Esc to close
      </p>
    </Command>
  );
}
