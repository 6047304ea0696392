import type { Metadata } from "next";
import type { ReactNode } from "react";
import { AllTenants } from "../../../components/operator/all-tenants.tsx";

export const metadata: Metadata = { title: "All tenants" };

export default function Page(): ReactNode {
  return <AllTenants />;
}
