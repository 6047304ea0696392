"use client";

import type { ReactNode } from "react";
import { problemOf } from "../api/problem.ts";
import { Button } from "./button.tsx";
import { Callout } from "./callout.tsx";

interface QueryBoundaryProps<Data> {
  query: { data: Data | undefined; error: unknown; refetch: () => unknown };
  children: (data: Data) => ReactNode;
}

function Loading(): ReactNode {
  return (
    <div role="status" aria-busy className="space-y-4 py-4 motion-safe:animate-pulse">
      <span className="sr-only">Loading</span>
      {["w-1/3", "w-full", "w-5/6", "w-2/3"].map((width) => (
        <div key={width} className={`h-4 rounded-sm bg-line ${width}`} />
      ))}
    </div>
  );
}

/** When a refresh fails, the last data stays mounted under the cause, so nothing typed into it is lost. */
export function QueryBoundary<Data>({ query, children }: QueryBoundaryProps<Data>): ReactNode {
  const { data, error } = query;
  const problem = error ? problemOf(error) : null;
  if (data === undefined && (!problem || problem.code === "unauthenticated")) return <Loading />;
  const failure = problem?.code === "not_found" ? "Not found" : "This could not be loaded";
  return (
    <>
      {problem && (
        <Callout
          tone={data === undefined ? "danger" : "warning"}
          title={data === undefined ? failure : "This may be out of date"}
          action={
            <Button size="sm" onClick={() => query.refetch()}>
              Try again
            </Button>
          }
        >
          {problem.detail}
        </Callout>
      )}
      {data !== undefined && children(data)}
    </>
  );
}
