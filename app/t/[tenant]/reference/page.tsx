import type { Metadata } from "next";
import type { ReactNode } from "react";
import { Reference } from "../../../../components/reference/reference.tsx";

export const metadata: Metadata = { title: "API reference" };

export default function Page(): ReactNode {
  return <Reference />;
}
