import type { Metadata } from "next";
import type { ReactNode } from "react";
import { MessagePage } from "../../../../../components/messages/message-page.tsx";

export const metadata: Metadata = { title: "Timeline" };

export default async function Page({ params }: { params: Promise<{ id: string }> }): Promise<ReactNode> {
  return <MessagePage id={(await params).id} />;
}
