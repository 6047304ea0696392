import type { Metadata } from "next";
import type { ReactNode } from "react";
import { RuleList } from "../../../../components/rules/rule-list.tsx";

export const metadata: Metadata = { title: "Rules" };

export default function Page(): ReactNode {
  return <RuleList />;
}
