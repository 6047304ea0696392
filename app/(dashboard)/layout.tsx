import type { ReactNode } from "react";
import { AccountMenu } from "../../components/accounts/account-menu.tsx";
import { ReadOnlyForViewers } from "../../components/accounts/read-only-for-viewers.tsx";
import { Palette } from "../../components/palette/palette.tsx";
import { Shell } from "../../components/shell/shell.tsx";

export default function DashboardLayout({ children }: { children: ReactNode }): ReactNode {
  return (
    <Shell search={<Palette />} account={<AccountMenu />}>
      <ReadOnlyForViewers>{children}</ReadOnlyForViewers>
    </Shell>
  );
}
