import type { ReactNode } from "react";
import { AttemptBadge } from "../endpoints/endpoint-health.tsx";
import { AddressLink } from "../managers/address-link.tsx";
import { NameLink } from "../messages/links.tsx";
import { Card } from "../ui/card.tsx";
import { DescriptionList } from "../ui/description-list.tsx";
import { formatCount, pluralise } from "../ui/format.ts";
import { RelativeTime } from "../ui/relative-time.tsx";
import type { Subscription } from "./subscription-values.ts";

const mostLabelsNamed = 5;
/** The server stops counting here. */
const mostDeadLetters = 1000;

function describeWants({ labels, conditions }: Subscription): string {
  const more = labels.length > mostLabelsNamed ? ` and ${formatCount(labels.length - mostLabelsNamed)} more` : "";
  const named = labels.slice(0, mostLabelsNamed).join(", ") || "Every label";
  return `${named}${more}${conditions.length > 0 ? `, with ${pluralise(conditions.length, "condition")}` : ""}`;
}

/** What it is subscribed to, beside how it is doing. */
export function SubscriptionFacts({ subscription }: { subscription: Subscription }): ReactNode {
  const { topic, manager, customer, webhook, maxDepth } = subscription;
  const { backlog, deadLetters, failingSince, lastFailure } = subscription.health;
  const route = {
    Topic: <NameLink kind="topic" name={topic} manager={manager} />,
    Customer: customer ? <NameLink kind="customer" name={customer} /> : "None: it is your own",
    Wants: describeWants(subscription),
    "Goes to": webhook ? <code className="text-xs">{webhook.url}</code> : <AddressLink {...subscription} />,
    Batches: webhook?.batch
      ? `Of up to ${formatCount(webhook.batch.max)}, within ${webhook.batch.waitSeconds} s`
      : undefined,
  };
  const health = {
    Backlog: webhook ? `${formatCount(backlog)} of at most ${formatCount(maxDepth)}` : undefined,
    "Dead letters": `${formatCount(deadLetters)}${deadLetters >= mostDeadLetters ? " or more" : ""}`,
    "Failing since": webhook ? <RelativeTime at={failingSince} /> : undefined,
    "Last failure": webhook
      ? lastFailure && (
          <>
            <AttemptBadge attempt={lastFailure} /> <RelativeTime at={lastFailure.at} />
          </>
        )
      : undefined,
  };
  return (
    <Card>
      <div className="grid items-start gap-x-8 gap-y-2 md:grid-cols-[3fr_2fr]">
        <DescriptionList items={route} />
        <DescriptionList items={health} />
      </div>
    </Card>
  );
}
