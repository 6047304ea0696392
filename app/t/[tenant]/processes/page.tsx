import type { Metadata } from "next";
import type { ReactNode } from "react";
import { ProcessList } from "../../../../components/processes/process-list.tsx";

export const metadata: Metadata = { title: "Processes" };

export default function Page(): ReactNode {
  return <ProcessList />;
}
