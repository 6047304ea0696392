import type { Metadata } from "next";
import type { ReactNode } from "react";
import { SignUp } from "../../../components/accounts/new-account.tsx";

export const metadata: Metadata = { title: "Create an account" };

export default function Page(): ReactNode {
  return <SignUp />;
}
