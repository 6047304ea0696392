import type { Metadata } from "next";
import type { ReactNode } from "react";
import { DeadLetters } from "../../../../components/dead-letters/dead-letters.tsx";

export const metadata: Metadata = { title: "Dead letters" };

export default function Page(): ReactNode {
  return <DeadLetters />;
}
