import type { ReactNode } from "react";
import type { BrowsedMessage } from "./message-states.ts";

const places = {
  correlationId: "Correlation id",
  group: "Group",
  header: "Header",
  idempotencyKey: "Idempotency key",
  originId: "First put as",
};

/** The part of a message that matched, or else the start of its body. A label that matched is shown beside it anyway. */
export function Excerpt({ message }: { message: BrowsedMessage }): ReactNode {
  const { match, bodyStart, erasedAt, size, contentType } = message;
  if (erasedAt) return "Its content was erased";
  if (size === 0 && (!match || match.in === "label")) return "No body";
  if (!match || match.in === "label") return bodyStart === undefined ? contentType : <code>{bodyStart}</code>;
  return (
    <>
      {match.in !== "body" && `${[places[match.in], match.header].filter(Boolean).join(" ")}: `}
      <code>
        {/* A phone's row is so narrow that this would push the match out of sight. */}
        {match.before && (
          <span className="max-sm:before:content-['…']">
            <span className="max-sm:hidden">{match.before}</span>
          </span>
        )}
        <mark className="rounded-sm bg-warning-soft font-semibold text-ink">{match.text}</mark>
        {match.after}
      </code>
    </>
  );
}
