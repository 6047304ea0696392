import type { Metadata } from "next";
import type { ReactNode } from "react";
import { Portal } from "../../../components/portal/portal.tsx";
import { parseTheme } from "../../../components/shell/theme.ts";

export const metadata: Metadata = { title: { absolute: "Webhooks" }, robots: { index: false } };

export default async function Page({
  searchParams,
}: {
  searchParams: Promise<{ theme?: string }>;
}): Promise<ReactNode> {
  return <Portal theme={parseTheme((await searchParams).theme)} />;
}
