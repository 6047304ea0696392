import type { Metadata } from "next";
import type { ReactNode } from "react";
import { Invitation } from "../../../components/accounts/invitation.tsx";

export const metadata: Metadata = { title: "Join a team" };

export default function Page(): ReactNode {
  return <Invitation />;
}
