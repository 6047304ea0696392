import type { ReactNode } from "react";
import { cn } from "./cn.ts";
import { type Tone, tones } from "./tone.ts";

interface CalloutProps {
  tone?: Tone;
  title?: ReactNode;
  action?: ReactNode;
  children?: ReactNode;
}

export function Callout({ tone = "accent", title, action, children }: CalloutProps): ReactNode {
  const { icon: Icon, text, soft } = tones[tone];
  return (
    <div
      role={tone === "danger" ? "alert" : undefined}
      className={cn(
        "flex flex-wrap items-start gap-x-2.5 gap-y-2 rounded-lg border border-current/20 px-3 py-2.5",
        text,
        soft,
      )}
    >
      <Icon className="mt-0.5" />
      <div className="wrap-anywhere min-w-0 flex-1 basis-48 text-ink">
        {title && <p className="font-medium">{title}</p>}
        {children}
      </div>
      {action && <div className="flex max-w-full gap-2 self-center">{action}</div>}
    </div>
  );
}
