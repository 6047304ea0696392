import type { Metadata } from "next";
import type { ReactNode } from "react";
import { ChooseTenant } from "../../../components/accounts/choose-tenant.tsx";

export const metadata: Metadata = { title: "Choose a tenant" };

export default function Page(): ReactNode {
  return <ChooseTenant />;
}
