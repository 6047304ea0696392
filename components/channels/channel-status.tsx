import type { ReactNode } from "react";
import { NameLink } from "../messages/links.tsx";
import { Card } from "../ui/card.tsx";
import { DescriptionList } from "../ui/description-list.tsx";
import { formatCount, formatDuration } from "../ui/format.ts";
import { RelativeTime } from "../ui/relative-time.tsx";
import { Stat, Stats } from "../ui/stat.tsx";
import type { Channel } from "./channel-data.ts";

export function ChannelFigures({ channel }: { channel: Channel }): ReactNode {
  const { type, state, depth, inDoubt, transferred, lastTransferAt, since } = channel;
  return (
    <Stats>
      {type === "sender" && (
        <Stat
          label="Waiting"
          value={formatCount(depth)}
          hint={inDoubt ? "with a batch in doubt" : "on its transmission queue"}
          tone={depth > 0 && state !== "running" ? "warning" : undefined}
        />
      )}
      <Stat label="Transferred" value={formatCount(transferred)} hint="in all" />
      <Stat label="Last transfer" value={<RelativeTime at={lastTransferAt} />} />
      <Stat label="State changed" value={<RelativeTime at={since} />} />
    </Stats>
  );
}

function retries(left: number, all: number, seconds: number): string {
  return `${formatCount(left)} of ${formatCount(all)} left, every ${formatDuration(Math.max(1, seconds) * 1000)}`;
}

export function ChannelStatus({ channel }: { channel: Channel }): ReactNode {
  const { manager, retryAt } = channel;
  const ofSender = channel.type === "sender" && {
    "Transmission queue": <NameLink kind="queue" name={channel.transmissionQueue} manager={manager} />,
    "Short retries": retries(channel.shortRetriesLeft, channel.shortRetries, channel.shortRetryInterval),
    "Long retries": retries(channel.longRetriesLeft, channel.longRetries, channel.longRetryInterval),
    "Batch in doubt": channel.inDoubt ? "Yes: it is numbered, and the receiver has not confirmed it." : "No",
  };
  return (
    <Card title="Connection">
      <DescriptionList
        items={{
          "Next try": retryAt ? <RelativeTime at={retryAt} /> : undefined,
          Manager: <NameLink kind="manager" name={manager} />,
          "Remote manager": channel.remoteManager,
          "Connection name": channel.connectionName || undefined,
          ...ofSender,
          "Last error": channel.lastError,
        }}
      />
    </Card>
  );
}
