"use client";

import { keepPreviousData, skipToken, useQuery } from "@tanstack/react-query";
import { type ComponentProps, type ReactNode, useState } from "react";
import { useTRPC } from "../api/trpc.ts";
import { eventsTopic } from "../topics/topic-data.ts";
import { Combobox } from "../ui/combobox.tsx";
import type { Queue } from "./queue-data.ts";

export type PickerProps = Omit<ComponentProps<typeof Combobox>, "options" | "error" | "onSearch">;

export const whileSearching = { placeholderData: keepPreviousData };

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

interface QueuePickerProps extends PickerProps {
  manager: string;
  type?: Queue["type"];
  /** Also offers topics, for a place that messages are sent to. */
  topics?: boolean;
}

export function QueuePicker({ manager, type, topics, ...props }: QueuePickerProps): ReactNode {
  const trpc = useTRPC();
  const [search, setSearch] = useState("");
  const { data, error } = useQuery(trpc.queues.list.queryOptions({ search, manager, type }, whileSearching));
  const others = useQuery(trpc.topics.list.queryOptions(topics ? { search, manager } : skipToken, whileSearching));
  const topicNames = others.data?.topics.map(({ name }) => name).filter((name) => name !== eventsTopic) ?? [];
  return (
    <Combobox
      allowCustom
      options={[...topicNames, ...(data?.queues.map(({ name }) => name) ?? [])]}
      hintOf={(name) => (topicNames.includes(name) ? "Topic" : undefined)}
      error={error ?? others.error}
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
