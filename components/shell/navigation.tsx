"use client";

import Link from "next/link";
import { usePathname } from "next/navigation";
import type { ReactNode } from "react";
import { paths } from "./paths.ts";
import type { NavigationSection } from "./sections.ts";

/** Every page of a tenant is below its overview, and none of them is part of it. */
function isCurrent(href: string, pathname: string): boolean {
  return pathname === href || (href !== paths.overview && pathname.startsWith(`${href}/`));
}

interface NavigationProps {
  sections: NavigationSection[];
  onNavigate: () => void;
}

export function Navigation({ sections, onNavigate }: NavigationProps): ReactNode {
  const pathname = usePathname();
  return (
    <nav aria-label="Main" className="min-h-0 flex-1 space-y-2 overflow-y-auto px-3 py-1">
      {sections.map(({ title, pages }) => (
        <div key={title ?? ""}>
          {title && <p className="px-2 pb-1 font-medium text-muted text-xs">{title}</p>}
          <ul aria-label={title} className="space-y-px">
            {pages.map(({ label, href, icon: Icon }) => (
              <li key={href}>
                <Link
                  href={href}
                  // A click asks the server for the page in any case, and prefetching these took 30 requests at each load.
                  prefetch={false}
                  onClick={onNavigate}
                  aria-current={isCurrent(href, pathname) ? "page" : undefined}
                  className="group flex h-9 items-center gap-2.5 rounded-md px-2 font-medium hover:bg-subtle aria-[current]:bg-accent-soft aria-[current]:text-accent lg:h-6"
                >
                  <Icon className="text-muted group-aria-[current]:text-accent" />
                  <span className="truncate">{label}</span>
                </Link>
              </li>
            ))}
          </ul>
        </div>
      ))}
    </nav>
  );
}
