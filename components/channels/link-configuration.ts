export interface Route {
  from: string;
  to: string;
}

export function channelNameOf({ from, to }: Route): string {
  return `${from}.${to}`;
}

/** A configuration file, because applying one makes all of the objects or none. JSON is YAML. */
export function linkConfiguration(links: Route[]): string {
  return JSON.stringify({
    version: 1,
    queues: links.map(({ from, to }) => ({
      name: to,
      manager: from,
      type: "transmission",
      triggering: { type: "first" },
    })),
    channels: links.flatMap((link) => [
      { name: channelNameOf(link), manager: link.from, type: "sender", transmissionQueue: link.to },
      { name: channelNameOf(link), manager: link.to, type: "receiver" },
    ]),
  });
}
