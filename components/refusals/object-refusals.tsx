"use client";

import { useQuery } from "@tanstack/react-query";
import { Ban } from "lucide-react";
import type { ReactNode } from "react";
import { live } from "../api/live.ts";
import { useTRPC } from "../api/trpc.ts";
import { Section } from "../ui/card.tsx";
import { EmptyState } from "../ui/empty-state.tsx";
import { RefusalCounts } from "./refusal-counts.tsx";
import { type RefusalFilter, SAMPLED } from "./refusal-data.ts";
import { RefusalList } from "./refusal-list.tsx";

/** The tab "refusals" of a queue's, a topic's or a source's page. `children` are shown first, if a signature has been refused. */
export function ObjectRefusals({ filter, children }: { filter: RefusalFilter; children?: ReactNode }): ReactNode {
  const objects = useQuery(useTRPC().refusals.summary.queryOptions(filter, live)).data?.objects ?? [];
  const refusedSignatures = objects.some(({ tallies }) => tallies.some(({ code }) => code === "invalid_signature"));
  const none = (
    <EmptyState icon={Ban} title="No refused requests are kept">
      {filter.source ? "A request that this source refuses" : "A message that is refused"} is kept here for 7 days, with
      its cause.
    </EmptyState>
  );
  return (
    <>
      {refusedSignatures && children}
      <RefusalCounts objects={objects} most={10} />
      <Section title={objects.length > 0 && "Latest requests"} description={SAMPLED}>
        <RefusalList filter={filter} empty={none} />
      </Section>
    </>
  );
}
