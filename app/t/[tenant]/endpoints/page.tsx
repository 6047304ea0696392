import type { Metadata } from "next";
import type { ReactNode } from "react";
import { EndpointList } from "../../../../components/endpoints/endpoint-list.tsx";

export const metadata: Metadata = { title: "Endpoints" };

export default function Page(): ReactNode {
  return <EndpointList />;
}
