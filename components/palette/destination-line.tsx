import type { ReactNode } from "react";
import { Excerpt } from "../messages/excerpt.tsx";
import { RelativeTime } from "../ui/relative-time.tsx";
import type { Destination } from "./destinations.ts";

/** The inside of a row that leads to a destination. */
export function DestinationLine({ destination }: { destination: Destination }): ReactNode {
  const { icon: Icon, label, hint, at, message, detail } = destination;
  return (
    <>
      <Icon className="text-muted" />
      <span className="min-w-0 flex-1">
        <span className="flex items-baseline gap-2.5">
          <span className="min-w-0 flex-1 truncate">{label}</span>
          <span className="max-w-1/2 truncate text-muted text-xs">{hint}</span>
          {at && (
            <span className="text-muted text-xs max-sm:hidden">
              <RelativeTime at={at} />
            </span>
          )}
        </span>
        <span className="block truncate text-muted text-xs empty:hidden">
          {message ? <Excerpt message={message} /> : detail}
        </span>
      </span>
    </>
  );
}
