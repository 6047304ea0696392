import type { Metadata } from "next";
import type { ReactNode } from "react";
import { SchedulePage } from "../../../../../components/schedules/schedule-page.tsx";
import { decodeName } from "../../../../../components/shell/paths.ts";

interface Props {
  params: Promise<{ name: string }>;
}

export async function generateMetadata({ params }: Props): Promise<Metadata> {
  return { title: (await params).name };
}

export default async function Page({ params }: Props): Promise<ReactNode> {
  return <SchedulePage name={decodeName((await params).name)} />;
}
