import type { ReactNode } from "react";
import { formatExactTime } from "../ui/format.ts";
import { MessageLink } from "./links.tsx";

/** A time, or a message id that is not the start of a `webhook-id`. */
const special = /(\d{4}-\d\d-\d\dT[\d:.]+Z|\bmsg_[0-9a-f]{32}\b)/;
const local = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "medium" });

/** One of the server's explanations, with its times in the reader's zone and its messages as links. */
export function Sentence({ children }: { children: string }): ReactNode {
  return children.split(special).map((part, index) => {
    if (index % 2 === 1 && part.startsWith("msg_")) return <MessageLink key={index} id={part} />;
    if (index % 2 === 0 || Number.isNaN(Date.parse(part))) return part;
    return (
      <time key={index} dateTime={part} title={formatExactTime(part)}>
        {local.format(new Date(part))}
      </time>
    );
  });
}
