import type { ReactNode } from "react";
import { Logo } from "./logo.tsx";

interface StandalonePageProps {
  title: string;
  description?: ReactNode;
  children: ReactNode;
}

/** A page outside the dashboard, such as signing in or an error. */
export function StandalonePage({ title, description, children }: StandalonePageProps): ReactNode {
  return (
    <main className="flex min-h-dvh flex-col items-center justify-center gap-6 p-4 pb-24">
      <Logo />
      <div className="flex w-full max-w-sm flex-col gap-3 rounded-xl border bg-surface p-6 shadow-xs">
        <div className="mb-2 space-y-1">
          <h1 className="wrap-anywhere font-semibold text-lg tracking-tight">{title}</h1>
          {description && <p className="wrap-anywhere text-muted">{description}</p>}
        </div>
        {children}
      </div>
    </main>
  );
}
