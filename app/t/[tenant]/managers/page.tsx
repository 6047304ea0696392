import type { Metadata } from "next";
import type { ReactNode } from "react";
import { ManagerList } from "../../../../components/managers/manager-list.tsx";

export const metadata: Metadata = { title: "Managers" };

export default function Page(): ReactNode {
  return <ManagerList />;
}
