import type { ReactNode } from "react";
import { NameLink } from "../messages/links.tsx";

/** `queue` is a name or QUEUE@MANAGER. One on another manager may be in another installation, so it gets no link. */
export function AddressLink({ queue, manager }: { queue: string | null; manager: string }): ReactNode {
  const [name, far = manager] = queue?.split("@") ?? [];
  return far === manager ? <NameLink kind="queue" name={name} manager={manager} /> : queue;
}
