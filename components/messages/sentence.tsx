import type { ReactNode } from "react";
import { formatExactTime } from "../ui/format.ts";

const isoTime = /(\d{4}-\d\d-\d\dT[\d:.]+Z)/;
const local = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "medium" });

/** One of the server's explanations, with its times in the reader's zone. */
export function Sentence({ children }: { children: string }): ReactNode {
  return children.split(isoTime).map((part, index) =>
    index % 2 === 0 || Number.isNaN(Date.parse(part)) ? (
      part
    ) : (
      <time key={index} dateTime={part} title={formatExactTime(part)}>
        {local.format(new Date(part))}
      </time>
    ),
  );
}
