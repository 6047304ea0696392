"use client";

import Link from "next/link";
import type { ReactNode } from "react";
import { problemOf } from "../api/problem.ts";
import { DestinationLine } from "../palette/destination-line.tsx";
import { useNamedObjects, useRefusedRequests } from "../palette/use-other-finds.ts";
import { Callout } from "../ui/callout.tsx";
import { Card } from "../ui/card.tsx";

const namesShown = 4;

/** What else has the text: requests that never became messages, and objects by their names. */
export function OtherFinds({ text }: { text: string }): ReactNode {
  const groups = { "Refused requests": useRefusedRequests(text), Names: useNamedObjects(text, namesShown) };
  return Object.entries(groups).map(([title, { destinations, error }]) =>
    error ? (
      <Callout key={title} tone="warning" title={`${title} could not be searched`}>
        {problemOf(error).detail}
      </Callout>
    ) : (
      destinations.length > 0 && (
        <Card flush key={title} title={title}>
          <ul className="divide-y">
            {destinations.map((it) => (
              <li key={it.href}>
                <Link
                  href={it.href}
                  prefetch={false}
                  className="flex items-center gap-2.5 px-4 py-2 hover:bg-subtle/50"
                >
                  <DestinationLine destination={it} />
                </Link>
              </li>
            ))}
          </ul>
        </Card>
      )
    ),
  );
}
