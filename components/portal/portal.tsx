"use client";

import { MutationCache, QueryCache, QueryClient, QueryClientProvider, useQuery } from "@tanstack/react-query";
import { createTRPCClient, httpBatchLink } from "@trpc/client";
import { Clock, Eye, Link2Off } from "lucide-react";
import { type ReactNode, useEffect, useLayoutEffect, useState, useSyncExternalStore } from "react";
import type { AppRouter } from "../../server/interfaces/routers/app-router.ts";
import { problemOf } from "../api/problem.ts";
import { TRPCProvider, useTRPC } from "../api/trpc.ts";
import type { Theme } from "../shell/theme.ts";
import { QueryBoundary } from "../ui/query-boundary.tsx";
import { ReadOnlyContext } from "../ui/read-only.ts";
import { StateBadge } from "../ui/state-badge.tsx";
import { brandColours } from "./brand-colours.ts";
import { EndpointList } from "./endpoint-list.tsx";
import { EndpointPage } from "./endpoint-page.tsx";
import { Brand, Interruption } from "./layout.tsx";
import { type Session, SessionContext, usePlace } from "./portal-data.ts";

/** Tells the page around the frame, which can then load a new link. Only a listed origin can be that page. */
function useAnnounce(state: "ready" | "expired"): void {
  useEffect(() => parent.postMessage({ type: "signalbox.portal", state }, "*"), [state]);
}

function Pages({ session }: { session: Session }): ReactNode {
  const { branding, customer, readOnly } = session;
  const { endpoint } = usePlace();
  const variables = Object.entries(branding.colour ? brandColours(branding.colour) : {});
  useAnnounce("ready");
  return (
    <SessionContext value={session}>
      {/* On the body, since dialogs and menus are drawn outside this tree. */}
      <style>{`body { ${variables.map((variable) => variable.join(":")).join(";")} }`}</style>
      <header className="border-b bg-surface">
        <div className="h-0.75 bg-accent" style={{ background: branding.colour ?? undefined }} />
        <div className="mx-auto flex h-13 max-w-5xl items-center justify-between gap-4 px-4 sm:px-6">
          <Brand {...branding} />
          <div className="flex min-w-0 max-w-1/2 items-center gap-2 text-muted">
            <span className="truncate">{customer}</span>
            {readOnly && (
              <StateBadge tone="neutral" icon={Eye}>
                View only
              </StateBadge>
            )}
          </div>
        </div>
      </header>
      <main tabIndex={-1} className="mx-auto flex max-w-5xl flex-col gap-5 px-4 py-6 outline-none sm:px-6">
        <ReadOnlyContext value={readOnly}>
          {endpoint ? <EndpointPage key={endpoint} id={endpoint} /> : <EndpointList />}
        </ReadOnlyContext>
      </main>
    </SessionContext>
  );
}

function SessionPages(): ReactNode {
  const query = useQuery(useTRPC().portal.session.queryOptions({}));
  if (query.data) return <Pages session={query.data} />;
  return (
    <main className="mx-auto max-w-5xl px-4 py-6 sm:px-6">
      <QueryBoundary query={query}>{() => null}</QueryBoundary>
    </main>
  );
}

function Expired(): ReactNode {
  useAnnounce("expired");
  return (
    <Interruption icon={Clock} title="This link has expired">
      For your security, a link works only for a while. Go back to where you found it, and open it again.
    </Interruption>
  );
}

function Visit({ token }: { token: string }): ReactNode {
  const [ended, setEnded] = useState(false);
  const [clients] = useState(() => {
    const onError = (error: unknown): void => {
      if (problemOf(error).code === "unauthenticated") setEnded(true);
    };
    const link = httpBatchLink({
      url: "/trpc",
      maxItems: 50,
      headers: { authorization: `Bearer ${token}` },
      fetch: (url, init) => fetch(url, { ...(init as RequestInit), credentials: "omit" }),
    });
    return {
      trpcClient: createTRPCClient<AppRouter>({ links: [link] }),
      queryClient: new QueryClient({
        queryCache: new QueryCache({ onError }),
        mutationCache: new MutationCache({ onError }),
        defaultOptions: { queries: { networkMode: "always", retry: false }, mutations: { networkMode: "always" } },
      }),
    };
  });
  if (ended) return <Expired />;
  return (
    <QueryClientProvider client={clients.queryClient}>
      <TRPCProvider {...clients}>
        <SessionPages />
      </TRPCProvider>
    </QueryClientProvider>
  );
}

function onNewFragment(notify: () => void): () => void {
  addEventListener("hashchange", notify);
  return () => removeEventListener("hashchange", notify);
}

/** The token stays in the address. A frame on another site may be refused cookies and storage, and a reload needs it. */
export function Portal({ theme }: { theme: Theme }): ReactNode {
  useLayoutEffect(() => {
    document.documentElement.dataset.theme = theme;
  }, [theme]);
  const token = useSyncExternalStore(
    onNewFragment,
    () => location.hash.slice(1),
    () => null,
  );
  if (token === null) return null;
  if (/^[\w-]+$/.test(token)) return <Visit key={token} token={token} />;
  return (
    <Interruption icon={Link2Off} title="This link is incomplete">
      Part of its address is missing. Go back to where you found it, and open it again.
    </Interruption>
  );
}
