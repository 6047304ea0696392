import { Check } from "lucide-react";
import type { ReactNode } from "react";
import { cn } from "../ui/cn.ts";

interface GuideStepProps {
  number: number;
  /** The number of the step that is to be done now. */
  current: number;
  title: string;
  description: string;
  /** What it made, shown once it is done. */
  made?: ReactNode;
  children: ReactNode;
}

export function GuideStep({ number, current, title, description, made, children }: GuideStepProps): ReactNode {
  const [done, open] = [number < current, number === current];
  return (
    <li aria-current={open ? "step" : undefined} className="flex gap-3 p-4">
      <span
        className={cn(
          "grid size-6 shrink-0 place-items-center rounded-full font-medium text-xs",
          done ? "bg-success-soft text-success" : open ? "bg-accent text-on-solid" : "bg-subtle text-muted",
        )}
      >
        {done ? <Check aria-label="Done" role="img" className="size-3.5 stroke-[2.5]" /> : number}
      </span>
      <div className="min-w-0 flex-1 pt-0.5">
        <div className="flex flex-wrap justify-between gap-x-4">
          <h2 className="font-semibold">{title}</h2>
          {done && made}
        </div>
        <p className="text-muted">{description}</p>
        {open && <div className="mt-3 space-y-3">{children}</div>}
      </div>
    </li>
  );
}
