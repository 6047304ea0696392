import Link from "next/link";
import type { ReactNode } from "react";
import { paths } from "../shell/paths.ts";
import type { Source } from "./providers.ts";

/** A queue on another manager may be in another installation, so it gets no link. */
export function QueueLink({ queue, manager }: Pick<Source, "queue" | "manager">): ReactNode {
  const [name = "", far = manager] = queue.split("@");
  if (far !== manager) return queue;
  return (
    <Link href={paths.queue(name, { manager })} prefetch={false} className="link">
      {queue}
    </Link>
  );
}
