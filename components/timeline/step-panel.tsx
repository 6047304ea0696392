import { X } from "lucide-react";
import type { ReactNode } from "react";
import { PlaceLink } from "../messages/links.tsx";
import { Sentence } from "../messages/sentence.tsx";
import { IconButton } from "../ui/button.tsx";
import { cn } from "../ui/cn.ts";
import { DescriptionList } from "../ui/description-list.tsx";
import { formatDuration, formatElapsed, formatExactTime } from "../ui/format.ts";
import { tones } from "../ui/tone.ts";
import type { Row } from "./layout-waterfall.ts";
import { StepEvidence } from "./step-evidence.tsx";
import { factsOf } from "./step-facts.tsx";
import { lookOf } from "./step-look.ts";
import { placeOf } from "./timeline-data.ts";

interface StepPanelProps {
  row: Row;
  /** Given once someone has chosen the step: a narrow screen then keeps the panel in view, over the waterfall. */
  onClose: (() => void) | undefined;
}

export function StepPanel({ row, onClose }: StepPanelProps): ReactNode {
  const { step, manager, queue, spans, offsetMs, durationMs } = row;
  const { topic } = placeOf(step);
  const { icon: Icon, tone, title, subject } = lookOf(step);
  return (
    <section
      aria-label="Selected step"
      // biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must be reachable by keyboard.
      tabIndex={0}
      className={cn(
        "min-w-0 overflow-y-auto rounded-lg border bg-surface xl:sticky xl:top-4 xl:max-h-[calc(100dvh-2rem)] xl:row-span-2",
        onClose &&
          "max-xl:sticky max-xl:bottom-2 max-xl:z-20 max-xl:max-h-[50dvh] max-xl:border-line-strong max-xl:shadow-overlay",
      )}
    >
      <div className="sticky top-0 z-10 flex min-h-11.5 items-center gap-2 border-b bg-surface px-4 py-2">
        <span className={cn("rounded-md p-1", tones[tone].soft, tones[tone].text)}>
          <Icon />
        </span>
        <h2 className="min-w-0 flex-1 truncate font-semibold">
          {title} <span className="font-normal text-muted">{subject}</span>
        </h2>
        {onClose && <IconButton label="Close the step" icon={X} size="sm" className="xl:hidden" onClick={onClose} />}
      </div>
      <div className="space-y-4 p-4">
        <p className="wrap-anywhere">
          <Sentence>{step.summary}</Sentence>
        </p>
        <DescriptionList
          items={{
            Began: formatExactTime(spans[0].start),
            "From the start": `+${formatDuration(offsetMs)}`,
            [step.type === "now" || step.type === "unconfirmed" ? "So far" : "Took"]:
              durationMs === null ? undefined : formatElapsed(durationMs),
            Manager: manager,
            [topic ? "Topic" : "Queue"]: queue ? (
              <PlaceLink queue={queue} manager={manager} topic={topic} />
            ) : undefined,
            ...factsOf(step, manager),
          }}
        />
      </div>
      <StepEvidence key={row.key} step={step} />
    </section>
  );
}
