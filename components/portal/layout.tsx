import { type LucideIcon, Webhook } from "lucide-react";
import type { ReactNode } from "react";
import type { Session } from "./portal-data.ts";

export function Brand({ name, logo }: Pick<Session["branding"], "name" | "logo">): ReactNode {
  return (
    <div className="flex min-w-0 items-center gap-2.5 font-semibold text-base tracking-tight">
      {logo ? (
        // On white in both themes, since most logos are drawn for it.
        <img
          src={logo}
          alt={name ? "" : "Logo"}
          className="h-8 max-w-32 shrink-0 rounded-md bg-[#fff] object-contain p-0.5"
        />
      ) : (
        <span className="flex size-7 shrink-0 items-center justify-center rounded-md bg-accent text-on-solid">
          <Webhook />
        </span>
      )}
      <span className="truncate">{name || (!logo && "Webhooks")}</span>
    </div>
  );
}

export function Title({ children, actions, below }: Record<"children" | "actions" | "below", ReactNode>): ReactNode {
  return (
    <div className="flex flex-wrap items-start justify-between gap-x-6 gap-y-3">
      <div className="wrap-anywhere min-w-0 flex-1 basis-72 space-y-1.5">
        <h1 className="font-semibold text-lg leading-snug tracking-tight sm:text-xl">{children}</h1>
        {below}
      </div>
      <div className="flex flex-wrap items-center gap-2 empty:hidden">{actions}</div>
    </div>
  );
}

interface InterruptionProps {
  icon: LucideIcon;
  title: string;
  action?: ReactNode;
  children: ReactNode;
}

/** Stands in for the whole portal. */
export function Interruption({ icon: Icon, title, action, children }: InterruptionProps): ReactNode {
  return (
    <main className="mx-auto flex max-w-md flex-col items-center gap-2 px-4 pt-[20dvh] pb-8 text-center">
      <div className="mb-1 rounded-lg bg-subtle p-2.5 text-muted">
        <Icon className="size-5" />
      </div>
      <h1 className="font-semibold text-lg tracking-tight">{title}</h1>
      <p role="status" className="wrap-anywhere mb-2 text-balance text-muted">
        {children}
      </p>
      {action}
    </main>
  );
}
