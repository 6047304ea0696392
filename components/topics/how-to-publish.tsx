import Link from "next/link";
import type { ReactNode } from "react";
import { paths, withQuery } from "../shell/paths.ts";
import { Card } from "../ui/card.tsx";
import { Code, CurlBlock } from "../ui/code-block.tsx";
import { DescriptionList } from "../ui/description-list.tsx";
import type { Topic } from "./topic-data.ts";

export function HowToPublish({ topic: { name, manager, labels } }: { topic: Topic }): ReactNode {
  const label = labels[0]?.name ?? "invoice.paid";
  const path = withQuery(`/v1/topics/${encodeURIComponent(name)}/messages`, { manager, label });
  return (
    <div className="grid items-start gap-4 xl:grid-cols-2">
      <Card title="From a program">
        <CurlBlock call={{ method: "POST", path, body: { total: 120 } }} />
        <p className="text-muted">
          Set <Code>SIGNALBOX_TOKEN</Code> to a{" "}
          <Link href={withQuery(paths.settings, { tab: "tokens" })} className="link">
            token
          </Link>{" "}
          that may send to this topic. A source, a forward or an alias can also publish to it.
        </p>
      </Card>
      <Card title="Who gets it" description="Of these, each subscription whose labels and conditions it fits.">
        <DescriptionList
          items={{
            "With no customer": "Your own subscriptions, which have no customer.",
            "With one": (
              <>
                Also that customer's. Add <Code>&customer=NAME</Code> to the URL.
              </>
            ),
            "With all": (
              <>
                Also every customer's. Add <Code>&customer=*</Code>.
              </>
            ),
          }}
        />
      </Card>
    </div>
  );
}
