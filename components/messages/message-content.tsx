import { useQuery } from "@tanstack/react-query";
import Link from "next/link";
import type { ReactNode } from "react";
import { useTRPC } from "../api/trpc.ts";
import { paths, withQuery } from "../shell/paths.ts";
import type { Timeline } from "../timeline/timeline-data.ts";
import { BodyViewer } from "../ui/body-viewer.tsx";
import { Card } from "../ui/card.tsx";
import { Code } from "../ui/code-block.tsx";
import { DescriptionList } from "../ui/description-list.tsx";
import { formatExactTime } from "../ui/format.ts";
import { QueryBoundary } from "../ui/query-boundary.tsx";
import { RelativeTime } from "../ui/relative-time.tsx";
import { HeaderList } from "./header-list.tsx";
import { CustomerLink, MessageLink } from "./links.tsx";

function sharing(by: "group" | "correlationId", q: string | null): ReactNode {
  return (
    q && (
      <Link href={withQuery(paths.messages, { by, q })} prefetch={false} className="link">
        {q}
      </Link>
    )
  );
}

/** A body never changes, so it is fetched once, and forgotten when it is no longer shown, as after an erasure. */
function Body({ id }: { id: string }): ReactNode {
  const query = useQuery(useTRPC().tracing.timeline.queryOptions({ id }, { staleTime: "static", gcTime: 0 }));
  return (
    <QueryBoundary query={query}>
      {({ message }) => (
        <BodyViewer contentType={message.contentType} body={message.body} bodyBase64={message.bodyBase64} />
      )}
    </QueryBoundary>
  );
}

export function MessageContent({ message }: Pick<Timeline, "message">): ReactNode {
  const { headers, attributes, sqsId, command, parentId, originId, expiresAt, erasedAt, size } = message;
  return (
    <div className="flex min-w-0 flex-wrap items-start gap-4">
      <Card title="Body" className="flex-3 basis-120">
        {erasedAt || size === 0 ? (
          <p className="text-muted">{erasedAt ? "Its body and properties were erased." : "It has no body."}</p>
        ) : (
          <Body id={message.id} />
        )}
      </Card>
      <Card title="Properties" className="flex-2 basis-80">
        <DescriptionList
          items={{
            Label: message.label,
            "Content type": message.contentType,
            Customer: message.customer && <CustomerLink name={message.customer} />,
            Class: message.class,
            Priority: message.priority,
            Group: sharing("group", message.group),
            "Correlation id": sharing("correlationId", message.correlationId),
            "Reply to": message.replyTo ?? undefined,
            Acknowledge: message.acknowledge?.join(", "),
            "App-specific number": message.appSpecific || undefined,
            Sent: formatExactTime(message.sentAt),
            "Source manager": message.source,
            Destination: message.destination,
            Expires: expiresAt && <RelativeTime at={expiresAt} />,
            Traced: message.trace ? "Yes" : "No",
            "Backout count": message.backoutCount || undefined,
            Command: command && <Code>{[command.program, ...command.args].join(" ")}</Code>,
            "Made from": parentId && <MessageLink id={parentId} />,
            "Id at its source": originId && <Code>{originId}</Code>,
            "SQS id": sqsId && <Code>{sqsId}</Code>,
            Attributes: attributes && (
              <HeaderList
                headers={Object.fromEntries(attributes.map(({ name, type, value }) => [`${name} (${type})`, value]))}
              />
            ),
            Headers: Object.keys(headers).length > 0 ? <HeaderList headers={headers} /> : undefined,
          }}
        />
      </Card>
    </div>
  );
}
