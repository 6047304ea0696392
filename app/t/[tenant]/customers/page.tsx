import type { Metadata } from "next";
import type { ReactNode } from "react";
import { CustomerList } from "../../../../components/customers/customer-list.tsx";

export const metadata: Metadata = { title: "Customers" };

export default function Page(): ReactNode {
  return <CustomerList />;
}
