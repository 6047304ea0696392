import type { Metadata } from "next";
import type { ReactNode } from "react";
import { TenantPages } from "../../../components/accounts/tenant-pages.tsx";
import { Palette } from "../../../components/palette/palette.tsx";

// A template reaches only the pages in folders below it, which is why the overview has a folder too.
export async function generateMetadata({ params }: { params: Promise<{ tenant: string }> }): Promise<Metadata> {
  const { tenant } = await params;
  return { title: { default: tenant, template: `%s · ${tenant} · Signalbox` } };
}

export default function TenantLayout({ children }: { children: ReactNode }): ReactNode {
  return <TenantPages search={<Palette />}>{children}</TenantPages>;
}
