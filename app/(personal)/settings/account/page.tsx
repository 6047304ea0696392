import type { Metadata } from "next";
import type { ReactNode } from "react";
import { YourAccount } from "../../../../components/accounts/your-account.tsx";

export const metadata: Metadata = { title: "Your account" };

export default function Page(): ReactNode {
  return <YourAccount />;
}
