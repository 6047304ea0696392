import type { Metadata } from "next";
import type { ReactNode } from "react";
import { TriggerList } from "../../../../components/triggers/trigger-list.tsx";

export const metadata: Metadata = { title: "Triggers" };

export default function Page(): ReactNode {
  return <TriggerList />;
}
