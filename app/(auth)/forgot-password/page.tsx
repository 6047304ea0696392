import type { Metadata } from "next";
import type { ReactNode } from "react";
import { ForgotPassword } from "../../../components/accounts/reset-password.tsx";

export const metadata: Metadata = { title: "Reset your password" };

export default function Page(): ReactNode {
  return <ForgotPassword />;
}
