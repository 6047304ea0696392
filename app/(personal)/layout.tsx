import type { ReactNode } from "react";
import { PersonalPages } from "../../components/accounts/personal-pages.tsx";

export default function PersonalLayout({ children }: { children: ReactNode }): ReactNode {
  return <PersonalPages>{children}</PersonalPages>;
}
