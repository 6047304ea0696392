"use client";

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { type ComponentProps, type ReactNode, useState } from "react";
import { useTRPC } from "../api/trpc.ts";
import { Combobox } from "../ui/combobox.tsx";
import type { Queue } from "./queue-data.ts";

type PickerProps = Omit<ComponentProps<typeof Combobox>, "options" | "error" | "onSearch">;

const whileSearching = { placeholderData: keepPreviousData };

export function ManagerPicker(props: PickerProps): ReactNode {
  const [search, setSearch] = useState("");
  const { data, error } = useQuery(useTRPC().managers.list.queryOptions({ search }, whileSearching));
  return (
    <Combobox options={data?.managers.map(({ name }) => name) ?? []} error={error} onSearch={setSearch} {...props} />
  );
}

/** Narrows a page to one manager. The empty name is all of them. */
export function ManagerFilter(props: PickerProps): ReactNode {
  return <ManagerPicker aria-label="Manager" noneLabel="All managers" {...props} />;
}

export function QueuePicker({
  manager,
  type,
  ...props
}: PickerProps & { manager: string; type?: Queue["type"] }): ReactNode {
  const [search, setSearch] = useState("");
  const { data, error } = useQuery(useTRPC().queues.list.queryOptions({ search, manager, type }, whileSearching));
  return (
    <Combobox
      allowCustom
      options={data?.queues.map(({ name }) => name) ?? []}
      error={error}
      onSearch={setSearch}
      {...props}
    />
  );
}

export function ProcessPicker({ manager, ...props }: PickerProps & { manager: string }): ReactNode {
  const [search, setSearch] = useState("");
  const { data, error } = useQuery(useTRPC().processes.list.queryOptions({ search, manager }, whileSearching));
  return (
    <Combobox
      allowCustom
      options={data?.processes.map(({ name }) => name) ?? []}
      error={error}
      onSearch={setSearch}
      {...props}
    />
  );
}
