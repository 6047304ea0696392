import type { Metadata } from "next";
import type { ReactNode } from "react";
import { decodeName } from "../../../../../components/shell/paths.ts";
import { SubscriptionPage } from "../../../../../components/subscriptions/subscription-page.tsx";

interface Props {
  params: Promise<{ name: string }>;
}

export async function generateMetadata({ params }: Props): Promise<Metadata> {
  return { title: (await params).name };
}

export default async function Page({ params }: Props): Promise<ReactNode> {
  return <SubscriptionPage name={decodeName((await params).name)} />;
}
