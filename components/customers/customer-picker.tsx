"use client";

import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { useTRPC } from "../api/trpc.ts";
import { type PickerProps, whileSearching } from "../queues/name-pickers.tsx";
import { Combobox } from "../ui/combobox.tsx";

/** `everyone` also offers *, which stands for all customers. */
export function CustomerPicker({ everyone, ...props }: PickerProps & { everyone?: boolean }): ReactNode {
  const [search, setSearch] = useState("");
  const { data, error } = useQuery(useTRPC().customers.list.queryOptions({ search }, whileSearching));
  const displayNames = new Map(data?.customers.map(({ name, displayName }) => [name, displayName]));
  return (
    <Combobox
      // If the matches fill more than one page, the exact name may not be among those listed, so it can be typed.
      allowCustom={Boolean(data?.nextCursor)}
      options={[...(everyone ? ["*"] : []), ...displayNames.keys()]}
      hintOf={(name) => (name === "*" ? "Every customer" : displayNames.get(name))}
      error={error}
      onSearch={setSearch}
      {...props}
    />
  );
}
