import { keepPreviousData, skipToken, useQuery } from "@tanstack/react-query";
import { useTRPC } from "../api/trpc.ts";
import { type Destination, namedDestinations, refusedDestinations } from "./destinations.ts";

const refusalsShown = 3;

interface Finds {
  destinations: Destination[];
  pending: boolean;
  error: unknown;
}

export function useNamedObjects(text: string, limit: number): Finds {
  const { data, error, isLoading, isPlaceholderData } = useQuery(
    useTRPC().monitoring.search.queryOptions(text ? { text, limit } : skipToken, { placeholderData: keepPreviousData }),
  );
  const destinations = text ? namedDestinations(text, data?.results ?? []) : [];
  return { destinations, pending: text !== "" && (isLoading || isPlaceholderData), error };
}

export function useRefusedRequests(text: string): Finds {
  const { data, error, isLoading } = useQuery(
    useTRPC().refusals.list.queryOptions(text ? { text, limit: refusalsShown } : skipToken),
  );
  return { destinations: data ? refusedDestinations(text, data) : [], pending: isLoading, error };
}
