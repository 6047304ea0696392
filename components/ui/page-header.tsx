import { ChevronRight } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { ObjectBadge, StatusNote } from "../status/object-status.tsx";
import type { Subject } from "../status/page-of-concern.ts";

interface PageHeaderProps {
  title: string;
  /** The pages above this one. */
  breadcrumb?: { label: string; href: string }[];
  /** The object that the page is about. Its status is shown, with the reason. */
  subject?: Subject;
  badges?: ReactNode;
  description?: ReactNode;
  actions?: ReactNode;
}

export function PageHeader({ title, breadcrumb, subject, badges, description, actions }: PageHeaderProps): ReactNode {
  return (
    <div className="flex flex-wrap items-end justify-between gap-x-6 gap-y-3">
      <div className="wrap-anywhere min-w-0 flex-1 basis-72 space-y-1">
        {breadcrumb && (
          <nav aria-label="Breadcrumb">
            <ol className="flex flex-wrap gap-1 text-muted">
              {breadcrumb.map(({ label, href }) => (
                <li key={href} className="flex items-center gap-1">
                  <Link href={href} className="hover:text-ink">
                    {label}
                  </Link>
                  <ChevronRight className="size-3" />
                </li>
              ))}
            </ol>
          </nav>
        )}
        <div className="flex flex-wrap items-center gap-x-2 gap-y-1">
          <h1 className="mr-1 font-semibold text-xl tracking-tight">{title}</h1>
          {subject && <ObjectBadge subject={subject} />}
          {badges}
        </div>
        {description && <p className="max-w-3xl text-muted">{description}</p>}
      </div>
      {actions && <div className="flex flex-wrap items-center gap-2">{actions}</div>}
      {subject && <StatusNote subject={subject} />}
    </div>
  );
}
