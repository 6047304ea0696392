"use client";

import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { live } from "../api/live.ts";
import { type Outputs, useTRPC } from "../api/trpc.ts";
import { Card, Section } from "../ui/card.tsx";
import { formatBytes, formatCount } from "../ui/format.ts";
import { ProgressBar } from "../ui/progress-bar.tsx";
import { QueryBoundary } from "../ui/query-boundary.tsx";

type Reading = Outputs["accounts"]["usage"];

interface QuotaProps {
  label: string;
  description: string;
  used?: number;
  most: number;
  format?: (value: number) => string;
}

function Quota({ label, description, used, most, format = formatCount }: QuotaProps): ReactNode {
  return (
    <Card title={label} description={description}>
      <div className="space-y-2">
        <p className="text-muted tabular-nums">
          {used === undefined ? "Up to " : <span className="font-semibold text-base text-ink">{format(used)}</span>}
          {used !== undefined && " of "}
          {format(most)}
        </p>
        {used !== undefined && (
          <ProgressBar
            label={label}
            value={Math.min(used, most)}
            max={most}
            tone={used >= most * 0.8 ? "warning" : "accent"}
          />
        )}
      </div>
    </Card>
  );
}

function Quotas({ usage }: { usage: Reading }): ReactNode {
  const [[before, latest], setReadings] = useState([usage, usage] as [Reading, Reading]);
  if (usage !== latest) setReadings([latest, usage]);
  const seconds = (Date.parse(latest.at) - Date.parse(before.at)) / 1000;
  const { quotas } = usage;
  return (
    <div className="grid gap-4 md:grid-cols-2">
      <Quota
        label="Stored bytes"
        description="Bodies that wait or are still retained."
        used={usage.storedBytes}
        most={quotas.storedBytes}
        format={formatBytes}
      />
      <Quota
        label="Objects"
        description="Queues, topics, rules, triggers, endpoints and the rest."
        used={usage.objects}
        most={quotas.objects}
      />
      <Quota
        label="Customers"
        description="They do not count as objects."
        used={usage.customers}
        most={quotas.customers}
      />
      <Quota
        label="Subscriptions"
        description="Your own and your customers'. They do not count as objects."
        used={usage.subscriptions}
        most={quotas.subscriptions}
      />
      <Quota
        label="Puts a second"
        description="Shown against all arrivals, though forwards are free."
        used={seconds > 0 ? Math.round((latest.arrived - before.arrived) / seconds) : undefined}
        most={quotas.putsPerSecond}
      />
      <Quota
        label="Calls in flight"
        description="Webhooks under way at once. Others wait their turn."
        most={quotas.callsInFlight}
      />
    </div>
  );
}

export function Usage(): ReactNode {
  const query = useQuery(useTRPC().accounts.usage.queryOptions({}, live));
  return (
    <Section
      title="Usage and quotas"
      description="A request over a quota is answered 429, with Retry-After. The operator sets the quotas."
    >
      <QueryBoundary query={query}>{(usage) => <Quotas usage={usage} />}</QueryBoundary>
    </Section>
  );
}
