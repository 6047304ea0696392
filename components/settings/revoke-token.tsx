"use client";

import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { live } from "../api/live.ts";
import { type Outputs, useTRPC } from "../api/trpc.ts";
import { useAction } from "../api/use-action.ts";
import { pluralise } from "../ui/format.ts";
import { QueryBoundary } from "../ui/query-boundary.tsx";
import { RemoveButton } from "../ui/remove-button.tsx";

type Dependents = Outputs["accounts"]["tokens"]["dependents"];

const MOST_NAMED = 10;

/** Such as "2 tokens and 1 access key". Empty if there are none. */
function countsOf({ tokens, accessKeys, portalLinks }: Dependents): string {
  const counts = Object.entries({ token: tokens.length, "access key": accessKeys.length, "portal link": portalLinks });
  return new Intl.ListFormat("en-GB").format(counts.flatMap(([noun, count]) => (count ? pluralise(count, noun) : [])));
}

function DependentsList({ dependents }: { dependents: Dependents }): ReactNode {
  const counts = countsOf(dependents);
  if (!counts) return <p>Nothing else ends with it.</p>;
  const named = [...dependents.tokens, ...dependents.accessKeys];
  return (
    <div>
      <p>This also ends {counts}, made by it or by a token that it made.</p>
      <ul className="wrap-anywhere mt-2 list-disc pl-5">
        {named.slice(0, MOST_NAMED).map(({ id, name }) => (
          <li key={id}>
            {name} <span className="font-mono text-muted text-xs">{id}</span>
          </li>
        ))}
        {named.length > MOST_NAMED && <li>and {named.length - MOST_NAMED} more</li>}
      </ul>
    </div>
  );
}

function AlsoEnding({ id }: { id: string }): ReactNode {
  const query = useQuery(useTRPC().accounts.tokens.dependents.queryOptions({ id }, { ...live, gcTime: 0 }));
  return <QueryBoundary query={query}>{(dependents) => <DependentsList dependents={dependents} />}</QueryBoundary>;
}

export function RevokeToken({ id, name }: { id: string; name: string }): ReactNode {
  const revoke = useAction(useTRPC().accounts.tokens.revoke.mutationOptions(), {
    success: ({ alsoEnded }) => ["Token revoked", countsOf(alsoEnded)].filter(Boolean).join(", with "),
  });
  return (
    <RemoveButton
      verb="Revoke"
      noun="token"
      name={name}
      consequence="Every program that uses it is refused from now on."
      onConfirm={() => revoke.submit({ id })}
    >
      <AlsoEnding id={id} />
    </RemoveButton>
  );
}
