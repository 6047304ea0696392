"use client";

import { MutationCache, QueryCache, QueryClient, QueryClientProvider } from "@tanstack/react-query";
import { createTRPCClient, httpBatchLink } from "@trpc/client";
import { Tooltip } from "radix-ui";
import { type ReactNode, useState } from "react";
import type { AppRouter } from "../../server/interfaces/routers/app-router.ts";
import { goToSignIn } from "../accounts/go-to-sign-in.ts";
import { loadedTenant, paths } from "../shell/paths.ts";
import { Toaster } from "../ui/toaster.tsx";
import { problemOf } from "./problem.ts";
import { TRPCProvider } from "./trpc.ts";

function createQueryClient(): QueryClient {
  const signInIfNeeded = (error: unknown): void => {
    if (problemOf(error).code !== "unauthenticated" || location.pathname === paths.signIn()) return;
    // If this page has ever read the account, there was a session, and it has ended.
    const ended = queryClient.getQueriesData({ queryKey: [["accounts", "me"]] }).some(([, me]) => me !== undefined);
    goToSignIn(location.pathname + location.search, { ended });
  };
  const queryClient: QueryClient = new QueryClient({
    queryCache: new QueryCache({ onError: signInIfNeeded }),
    mutationCache: new MutationCache({ onError: signInIfNeeded }),
    // "always": a server on this machine answers even when the browser believes that it is offline.
    defaultOptions: {
      queries: {
        networkMode: "always",
        staleTime: 1000,
        retry: (failures, error) => failures < 1 && problemOf(error).code === "unavailable",
      },
      mutations: { networkMode: "always" },
    },
  });
  return queryClient;
}

export function Providers({ children }: { children: ReactNode }): ReactNode {
  const [queryClient] = useState(createQueryClient);
  const [trpcClient] = useState(() =>
    // Node refuses a request whose line and headers pass 16 KiB.
    createTRPCClient<AppRouter>({
      links: [httpBatchLink({ url: "/trpc", maxURLLength: 12_000, headers: { "signalbox-tenant": loadedTenant } })],
    }),
  );
  return (
    <QueryClientProvider client={queryClient}>
      <TRPCProvider trpcClient={trpcClient} queryClient={queryClient}>
        <Tooltip.Provider delayDuration={250}>{children}</Tooltip.Provider>
        <Toaster />
      </TRPCProvider>
    </QueryClientProvider>
  );
}
