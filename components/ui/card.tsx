import type { ReactNode } from "react";
import { cn } from "./cn.ts";

interface SectionProps {
  title?: ReactNode;
  description?: ReactNode;
  actions?: ReactNode;
  className?: string;
  children: ReactNode;
}

function Heading({ title, description, actions, className }: Omit<SectionProps, "children">): ReactNode {
  if (!title) return null;
  return (
    <div className={cn("flex flex-wrap items-center justify-between gap-x-4 gap-y-2", className)}>
      <div className="wrap-anywhere min-w-0 flex-1 basis-40">
        <h2 className="font-semibold">{title}</h2>
        {description && <p className="text-muted">{description}</p>}
      </div>
      {actions && <div className="flex flex-wrap items-center gap-2">{actions}</div>}
    </div>
  );
}

/** A heading over content that has its own frame, such as a table. */
export function Section({ className, children, ...heading }: SectionProps): ReactNode {
  return (
    <section className={cn("flex min-w-0 flex-col gap-3", className)}>
      <Heading {...heading} />
      {children}
    </section>
  );
}

export function Card({ className, flush, children, ...heading }: SectionProps & { flush?: boolean }): ReactNode {
  return (
    <section className={cn("min-w-0 rounded-lg border bg-surface", flush && "overflow-clip", className)}>
      <Heading {...heading} className="min-h-11.5 border-b px-4 py-2" />
      {flush ? children : <div className="space-y-4 p-4">{children}</div>}
    </section>
  );
}
