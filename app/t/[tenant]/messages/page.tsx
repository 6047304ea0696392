import type { Metadata } from "next";
import type { ReactNode } from "react";
import { FindMessages } from "../../../../components/messages/find-messages.tsx";

export const metadata: Metadata = { title: "Messages" };

export default function Page(): ReactNode {
  return <FindMessages />;
}
