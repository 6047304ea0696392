import { type FetchQueryOptions, type QueryKey, useQueryClient } from "@tanstack/react-query";
import { problemOf } from "../api/problem.ts";

type RefuseTaken = <Found, Failure, Key extends QueryKey>(
  lookup: FetchQueryOptions<Found, Failure, Found, Key>,
  message: string,
) => Promise<void>;

/** For a form that creates: a put would replace the object that has the name, so this rejects when `lookup` finds one. */
export function useRefuseTaken(): RefuseTaken {
  const queryClient = useQueryClient();
  return (lookup, message) =>
    queryClient.fetchQuery({ ...lookup, staleTime: 0, retry: false }).then(
      () => Promise.reject(new Error(message)),
      (error: unknown) => (problemOf(error).code === "not_found" ? undefined : Promise.reject(error)),
    );
}
