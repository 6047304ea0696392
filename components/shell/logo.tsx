import Image from "next/image";
import type { ReactNode } from "react";

export function LogoMark(): ReactNode {
  return <Image src="/icon.svg" alt="" width={24} height={24} loading="eager" className="shrink-0" />;
}

export function Logo(): ReactNode {
  return (
    <p className="flex items-center gap-2 font-semibold text-base tracking-tight">
      <LogoMark />
      Signalbox
    </p>
  );
}
