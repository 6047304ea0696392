import type { Metadata } from "next";
import type { ReactNode } from "react";
import { VerifyAddress } from "../../../components/accounts/verify-address.tsx";

export const metadata: Metadata = { title: "Verify your address" };

export default function Page(): ReactNode {
  return <VerifyAddress />;
}
