import { type UseQueryResult, useQuery } from "@tanstack/react-query";
import { type Outputs, useTRPC } from "../api/trpc.ts";

export type Me = Outputs["accounts"]["me"];

/** The person who is signed in, and their tenants. */
export function useMe(options?: { refetchInterval: number }): UseQueryResult<Me, unknown> {
  return useQuery(useTRPC().accounts.me.queryOptions({}, options));
}
