import Image from "next/image";
import Link from "next/link";
import type { ReactNode } from "react";
import { paths } from "./paths.ts";

export function Logo(): ReactNode {
  return (
    <Link href={paths.overview} className="flex items-center gap-2 rounded-md font-semibold text-base tracking-tight">
      <Image src="/icon.svg" alt="" width={24} height={24} loading="eager" />
      Signalbox
    </Link>
  );
}
