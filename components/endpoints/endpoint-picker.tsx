"use client";

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useTRPC } from "../api/trpc.ts";
import { Button } from "../ui/button.tsx";
import { Combobox } from "../ui/combobox.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { NewEndpoint } from "./new-endpoint.tsx";

/** Chooses an endpoint, or makes one on the spot. */
export function EndpointPicker({ value, onChange }: { value: string; onChange: (name: string) => void }): ReactNode {
  const [search, setSearch] = useState("");
  const [creating, setCreating] = useState(false);
  const { data, error } = useQuery(
    useTRPC().endpoints.list.queryOptions({ search }, { placeholderData: keepPreviousData }),
  );
  const close = (): void => setCreating(false);
  return (
    <div className="flex gap-2">
      <Combobox
        options={data?.endpoints.map(({ name }) => name) ?? []}
        error={error}
        onSearch={setSearch}
        value={value}
        onChange={onChange}
      />
      <Button changes icon={Plus} onClick={() => setCreating(true)}>
        New endpoint
      </Button>
      <Dialog title="New endpoint" open={creating} onOpenChange={setCreating}>
        <NewEndpoint onCreated={onChange} onDone={close} onCancel={close} />
      </Dialog>
    </div>
  );
}
