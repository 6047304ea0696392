import type { Metadata } from "next";
import type { ReactNode } from "react";
import { AlertList } from "../../../../components/alerts/alert-list.tsx";

export const metadata: Metadata = { title: "Alerts" };

export default function Page(): ReactNode {
  return <AlertList />;
}
