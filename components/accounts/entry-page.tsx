"use client";

import type { UseQueryResult } from "@tanstack/react-query";
import Link from "next/link";
import type { ReactNode } from "react";
import { paths } from "../shell/paths.ts";
import { StandalonePage } from "../shell/standalone-page.tsx";
import { QueryBoundary } from "../ui/query-boundary.tsx";

/** Using a link ends it, so it is not read again while its page is open. */
export const readOnce = { staleTime: "static" } as const;

interface EntryPageProps<Data> {
  title: string;
  query: UseQueryResult<Data, unknown>;
  children: (data: Data) => ReactNode;
}

/** A page for somebody who is not signed in, whose form depends on a link or a setting. */
export function EntryPage<Data>({ title, query, children }: EntryPageProps<Data>): ReactNode {
  return (
    <StandalonePage title={title}>
      <QueryBoundary query={query}>{children}</QueryBoundary>
      <p className="border-t pt-3">
        <Link className="link" href={paths.signIn()}>
          Go to sign-in
        </Link>
      </p>
    </StandalonePage>
  );
}
