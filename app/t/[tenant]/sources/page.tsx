import type { Metadata } from "next";
import type { ReactNode } from "react";
import { SourceList } from "../../../../components/sources/source-list.tsx";

export const metadata: Metadata = { title: "Sources" };

export default function Page(): ReactNode {
  return <SourceList />;
}
