"use client";

import { Plus } from "lucide-react";
import type { ReactNode } from "react";
import { useUrlState } from "../api/use-url-state.ts";
import { defaultManager } from "../shell/paths.ts";
import { Button } from "../ui/button.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { ManagerFilters } from "../ui/manager-filters.tsx";
import { PageHeader } from "../ui/page-header.tsx";
import { ChannelTable } from "./channel-table.tsx";
import { ConnectManagers } from "./connect-managers.tsx";
import { NewChannel } from "./new-channel.tsx";

export function ChannelList(): ReactNode {
  const [{ new: creating, ...filters }, setUrl] = useUrlState({ search: "", manager: "", new: "" });
  const manager = filters.manager || defaultManager;
  const close = (): void => setUrl({ new: "" });
  const actions = (
    <>
      <Button changes icon={Plus} onClick={() => setUrl({ new: "1" })}>
        New channel
      </Button>
      <ConnectManagers variant="primary" from={manager} />
    </>
  );
  return (
    <>
      <PageHeader title="Channels" actions={actions} />
      <ManagerFilters {...filters} onChange={setUrl} />
      <ChannelTable {...filters} />
      <Dialog
        title="New channel"
        description="One end of a link, as when the other end is in another installation."
        open={creating !== ""}
        onOpenChange={close}
      >
        <NewChannel manager={manager} onClose={close} />
      </Dialog>
    </>
  );
}
