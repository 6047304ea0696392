"use client";

import type { UseQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { problemOf } from "../api/problem.ts";
import { StandalonePage } from "../shell/standalone-page.tsx";
import { QueryBoundary } from "../ui/query-boundary.tsx";
import type { Me } from "./use-me.ts";

interface SignedInProps {
  query: UseQueryResult<Me, unknown>;
  children: (me: Me) => ReactNode;
}

/** Shows its children once it is known who is signed in. Only the browser asks that, so the server renders none. */
export function SignedIn({ query, children }: SignedInProps): ReactNode {
  if (query.data) return children(query.data);
  if (!query.error || problemOf(query.error).code === "unauthenticated") return null;
  return (
    <StandalonePage title="This page could not be shown">
      <QueryBoundary query={query}>{children}</QueryBoundary>
    </StandalonePage>
  );
}
