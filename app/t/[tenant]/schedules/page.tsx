import type { Metadata } from "next";
import type { ReactNode } from "react";
import { ScheduleList } from "../../../../components/schedules/schedule-list.tsx";

export const metadata: Metadata = { title: "Schedules" };

export default function Page(): ReactNode {
  return <ScheduleList />;
}
