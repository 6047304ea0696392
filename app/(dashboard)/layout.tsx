import type { ReactNode } from "react";
import { AccountMenu } from "../../components/accounts/account-menu.tsx";
import { Palette } from "../../components/palette/palette.tsx";
import { Shell } from "../../components/shell/shell.tsx";

export default function DashboardLayout({ children }: { children: ReactNode }): ReactNode {
  return (
    <Shell search={<Palette />} account={<AccountMenu />}>
      {children}
    </Shell>
  );
}
