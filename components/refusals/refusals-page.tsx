"use client";

import { useQuery } from "@tanstack/react-query";
import { Ban } from "lucide-react";
import type { ReactNode } from "react";
import { live } from "../api/live.ts";
import { useTRPC } from "../api/trpc.ts";
import { useUrlState } from "../api/use-url-state.ts";
import { Section } from "../ui/card.tsx";
import { EmptyList, EmptyState } from "../ui/empty-state.tsx";
import { pluralise } from "../ui/format.ts";
import { PageHeader } from "../ui/page-header.tsx";
import { SearchInput } from "../ui/search-input.tsx";
import { RefusalCounts } from "./refusal-counts.tsx";
import { SAMPLED } from "./refusal-data.ts";
import { RefusalList } from "./refusal-list.tsx";

export function RefusalsPage(): ReactNode {
  const [{ text }, setUrl] = useUrlState({ text: "" });
  const { data: summary } = useQuery(useTRPC().refusals.summary.queryOptions({}, live));
  const total = summary?.tenant?.reduce((sum, { count }) => sum + count, 0);
  const none = (
    <EmptyState icon={Ban} title="No refused requests" curl={{ method: "GET", path: "/v1/refusals" }}>
      A put or a request to a source that is refused is kept here for 7 days, with its cause. One whose token or URL is
      mistyped belongs to no tenant, and is not kept.
    </EmptyState>
  );
  const search = (
    <SearchInput
      label="Search refused requests"
      placeholder="Body, label, cause, token…"
      value={text}
      onChange={(typed) => setUrl({ text: typed })}
    />
  );
  const unmatched = <EmptyList>None of those that are kept holds this text.</EmptyList>;
  return (
    <>
      <PageHeader
        title="Refused requests"
        description={`Puts and requests to sources that were answered with an error.${total ? ` ${pluralise(total, "request")} in the last 7 days.` : ""}`}
      />
      {summary && !text && <RefusalCounts objects={summary.objects} most={5} />}
      <Section title="Latest requests" description={SAMPLED} actions={search}>
        <RefusalList filter={{ text: text.slice(0, 256) || undefined }} empty={text ? unmatched : none} />
      </Section>
    </>
  );
}
