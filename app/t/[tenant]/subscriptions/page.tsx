import type { Metadata } from "next";
import type { ReactNode } from "react";
import { SubscriptionList } from "../../../../components/subscriptions/subscription-list.tsx";

export const metadata: Metadata = { title: "Subscriptions" };

export default function Page(): ReactNode {
  return <SubscriptionList />;
}
