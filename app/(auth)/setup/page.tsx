import type { Metadata } from "next";
import type { ReactNode } from "react";
import { SetUp } from "../../../components/accounts/new-account.tsx";

export const metadata: Metadata = { title: "Set up" };

export default function Page(): ReactNode {
  return <SetUp />;
}
