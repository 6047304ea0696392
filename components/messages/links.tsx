import Link from "next/link";
import type { ReactNode } from "react";
import { paths } from "../shell/paths.ts";

interface NameLinkProps {
  kind:
    | "queue"
    | "trigger"
    | "rule"
    | "endpoint"
    | "process"
    | "manager"
    | "channel"
    | "schedule"
    | "topic"
    | "subscription"
    | "customer";
  /** As NAME@MANAGER, it is on that manager. */
  name: string | null | undefined;
  manager?: string;
}

export function NameLink({ kind, name, manager }: NameLinkProps): ReactNode {
  if (!name) return <span className="text-muted">—</span>;
  const [own = name, on = manager] = name.split("@");
  return (
    <Link href={paths[kind](own, { manager: on })} prefetch={false} className="link">
      {name}
    </Link>
  );
}

/** A queue, or a topic. */
export function PlaceLink({ queue, manager, topic }: { queue: string; manager: string; topic?: boolean }): ReactNode {
  return <NameLink kind={topic ? "topic" : "queue"} name={queue} manager={manager} />;
}

/** Whom a message is for. */
export function CustomerLink({ name }: { name: string }): ReactNode {
  return name === "*" ? "All customers" : <NameLink kind="customer" name={name} />;
}

export function MessageLink({ id, children }: { id: string; children?: ReactNode }): ReactNode {
  return (
    <Link href={paths.message(id)} prefetch={false} className={children ? "link" : "link font-mono text-xs"}>
      {children ?? id}
    </Link>
  );
}
