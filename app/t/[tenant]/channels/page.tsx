import type { Metadata } from "next";
import type { ReactNode } from "react";
import { ChannelList } from "../../../../components/channels/channel-list.tsx";

export const metadata: Metadata = { title: "Channels" };

export default function Page(): ReactNode {
  return <ChannelList />;
}
