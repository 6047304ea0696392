"use client";

import type { ReactNode } from "react";
import { ManagerFilter } from "../queues/name-pickers.tsx";
import { SearchInput } from "./search-input.tsx";

interface Filters {
  search: string;
  manager: string;
}

/** Over a list of objects that each belong to a manager. Its children are further filters. */
export function ManagerFilters({
  search,
  manager,
  onChange,
  children,
}: Filters & { onChange: (changes: Partial<Filters>) => void; children?: ReactNode }): ReactNode {
  return (
    <div className="flex flex-wrap gap-2">
      <SearchInput label="Filter by name" value={search} onChange={(search) => onChange({ search })} />
      <ManagerFilter className="w-44! max-sm:flex-1" value={manager} onChange={(manager) => onChange({ manager })} />
      {children}
    </div>
  );
}
