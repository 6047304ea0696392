import type { ReactNode } from "react";
import { AccountMenu } from "../../components/accounts/account-menu.tsx";
import { Shell } from "../../components/shell/shell.tsx";

export default function DashboardLayout({ children }: { children: ReactNode }): ReactNode {
  return <Shell account={<AccountMenu />}>{children}</Shell>;
}
