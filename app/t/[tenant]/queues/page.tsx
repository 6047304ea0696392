import type { Metadata } from "next";
import type { ReactNode } from "react";
import { QueueList } from "../../../../components/queues/queue-list.tsx";

export const metadata: Metadata = { title: "Queues" };

export default function Page(): ReactNode {
  return <QueueList />;
}
