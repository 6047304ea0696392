"use client";

import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { useTRPC } from "../api/trpc.ts";
import { type PickerProps, whileSearching } from "../queues/name-pickers.tsx";
import { Combobox } from "../ui/combobox.tsx";

interface TopicPickerProps extends PickerProps {
  /** With none, the names of every manager's topics are offered. */
  manager?: string;
  /** Changes which names are offered. */
  adjust?: (names: string[]) => string[];
}

export function TopicPicker({ manager, adjust = (names) => names, ...props }: TopicPickerProps): ReactNode {
  const [search, setSearch] = useState("");
  const { data, error } = useQuery(useTRPC().topics.list.queryOptions({ search, manager }, whileSearching));
  const names = adjust(data?.topics.map(({ name }) => name) ?? []);
  return <Combobox options={[...new Set(names)]} error={error} onSearch={setSearch} {...props} />;
}
