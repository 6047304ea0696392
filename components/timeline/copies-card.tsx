"use client";

import type { ReactNode } from "react";
import { useUrlState } from "../api/use-url-state.ts";
import { Button } from "../ui/button.tsx";
import { Card } from "../ui/card.tsx";
import { cn } from "../ui/cn.ts";
import { formatCount, pluralise } from "../ui/format.ts";
import { SearchInput } from "../ui/search-input.tsx";
import { StateBadge } from "../ui/state-badge.tsx";
import type { Tone } from "../ui/tone.ts";
import type { Timeline } from "./timeline-data.ts";

type Copies = Timeline["copies"][number];

/** Whose copies the page shows, as its address and the API name them. */
export const allCopies = { subscription: "", customer: "" };

const outcomes: Record<Copies["subscriptions"][number]["outcome"], { label: string; tone: Tone }> = {
  deadLettered: { label: "Dead-lettered", tone: "danger" },
  retrying: { label: "Retrying", tone: "warning" },
  held: { label: "Waiting", tone: "warning" },
  discarded: { label: "Discarded", tone: "neutral" },
  sending: { label: "In progress", tone: "accent" },
  delivered: { label: "Delivered", tone: "success" },
  unwanted: { label: "Not wanted", tone: "neutral" },
};

const counts = [
  { field: "deadLettered", word: "dead-lettered", tone: "danger" },
  { field: "waiting", word: "waiting", tone: "warning" },
  { field: "discarded", word: "discarded", tone: "neutral" },
  { field: "delivered", word: "delivered", tone: "success" },
] as const;

function OfTopic({
  copies,
  named,
  onChoose,
}: {
  copies: Copies;
  named: boolean;
  onChoose: (name: string) => void;
}): ReactNode {
  const { topic, total, subscriptions } = copies;
  const told = subscriptions.filter((it) => it.told).length;
  return (
    <div className="space-y-2">
      <p className="flex flex-wrap items-center gap-2">
        <span className="wrap-anywhere font-medium">
          {total === 0 ? "No copy" : `${formatCount(total)} ${total === 1 ? "copy" : "copies"}`}
          {named && ` on ${topic}`}
        </span>
        {counts.map(
          ({ field, word, tone }) =>
            copies[field] > 0 && (
              <StateBadge key={field} tone={tone}>
                {formatCount(copies[field])} {word}
              </StateBadge>
            ),
        )}
        {told < total && (
          <span className="text-muted text-xs">
            The timeline has {told} of them, the troubled first.
            {subscriptions.length < total && ` ${pluralise(subscriptions.length, "subscription")} are listed.`}
          </span>
        )}
      </p>
      <ul className="grid max-h-28 gap-x-4 overflow-y-auto empty:hidden sm:grid-cols-2 xl:grid-cols-3">
        {subscriptions.map(({ name, customer, outcome, told }) => (
          <li key={name} className="min-w-0">
            <button
              type="button"
              title={name}
              className="flex h-8 w-full items-center gap-2 rounded-md px-2 text-left -outline-offset-2 hover:bg-subtle"
              onClick={() => onChoose(name)}
            >
              <span className="min-w-0 truncate">
                <span className={cn("text-accent", told && "font-medium")}>{name}</span>{" "}
                <span className="text-muted text-xs">{customer}</span>
              </span>
              <StateBadge tone={outcomes[outcome].tone}>{outcomes[outcome].label}</StateBadge>
            </button>
          </li>
        ))}
      </ul>
    </div>
  );
}

/** Counts a published message's copies, and narrows its page to one subscription or one customer. */
export function CopiesCard({ copies }: Pick<Timeline, "copies">): ReactNode {
  const [{ subscription, customer }, setUrl] = useUrlState(allCopies);
  if (copies.length === 0) return null;
  const actions = (
    <>
      {(subscription || customer) && (
        <Button variant="ghost" onClick={() => setUrl(allCopies)}>
          Show all
        </Button>
      )}
      <SearchInput
        label="Subscription"
        className="sm:w-48"
        value={subscription}
        onChange={(subscription) => setUrl({ ...allCopies, subscription })}
      />
      <SearchInput
        label="Customer"
        className="sm:w-48"
        value={customer}
        onChange={(customer) => setUrl({ ...allCopies, customer })}
      />
    </>
  );
  return (
    <Card title={subscription || customer ? `Copies for ${subscription || customer}` : "Copies"} actions={actions}>
      {copies.map((it) => (
        <OfTopic
          key={`${it.messageId} ${it.topic} ${it.manager}`}
          copies={it}
          named={copies.length > 1}
          onChoose={(subscription) => setUrl({ ...allCopies, subscription })}
        />
      ))}
    </Card>
  );
}
