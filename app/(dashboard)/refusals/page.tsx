import type { Metadata } from "next";
import type { ReactNode } from "react";
import { RefusalsPage } from "../../../components/refusals/refusals-page.tsx";

export const metadata: Metadata = { title: "Refused requests" };

export default function Page(): ReactNode {
  return <RefusalsPage />;
}
