import type { Metadata } from "next";
import type { ReactNode } from "react";
import { MapPage } from "../../../../components/map/map-page.tsx";

export const metadata: Metadata = { title: "Map" };

export default function Page(): ReactNode {
  return <MapPage />;
}
