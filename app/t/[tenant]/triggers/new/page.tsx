import type { Metadata } from "next";
import type { ReactNode } from "react";
import { NewTrigger } from "../../../../../components/triggers/trigger-wizard.tsx";

export const metadata: Metadata = { title: "New trigger" };

export default function Page(): ReactNode {
  return <NewTrigger />;
}
