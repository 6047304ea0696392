import type { LucideIcon } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { paths } from "../shell/paths.ts";
import { Code, CurlBlock } from "./code-block.tsx";
import type { ApiCall } from "./curl-line.ts";

interface EmptyStateProps {
  icon: LucideIcon;
  title: string;
  /** What the thing is for. */
  children: ReactNode;
  /** The next step, as a button. */
  action?: ReactNode;
  /** The same step over REST. */
  curl?: ApiCall;
}

export function EmptyState({ icon: Icon, title, children, action, curl }: EmptyStateProps): ReactNode {
  return (
    <div className="flex flex-col items-center rounded-lg border bg-surface px-4 py-10 text-center">
      <div className="mb-3 rounded-lg bg-accent-soft p-2.5 text-accent">
        <Icon className="size-5" />
      </div>
      <h2 className="wrap-anywhere font-semibold text-base tracking-tight">{title}</h2>
      <p className="mt-1 max-w-md text-balance text-muted">{children}</p>
      {action && <div className="mt-4 flex flex-wrap justify-center gap-2">{action}</div>}
      {curl && (
        <div className="mt-7 w-full max-w-xl space-y-2">
          <p className="text-muted text-xs leading-5">
            From a terminal, with <Code>SIGNALBOX_TOKEN</Code> set to a token from{" "}
            <Link href={paths.settings} className="link">
              Settings
            </Link>
            :
          </p>
          <CurlBlock call={curl} />
        </div>
      )}
    </div>
  );
}

/** Takes the place of a list that has no rows and no next step to offer, as when a filter matches nothing. */
export function EmptyList({ children }: { children: ReactNode }): ReactNode {
  return <p className="rounded-lg border bg-surface px-4 py-10 text-center text-muted">{children}</p>;
}
