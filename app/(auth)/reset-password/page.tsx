import type { Metadata } from "next";
import type { ReactNode } from "react";
import { ResetPassword } from "../../../components/accounts/reset-password.tsx";

export const metadata: Metadata = { title: "Choose a new password" };

export default function Page(): ReactNode {
  return <ResetPassword />;
}
