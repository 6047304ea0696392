"use client";

import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { operationsOf, type RestOperation } from "../../client/reference/operations.ts";
import type { OpenApiDocument } from "../../server/interfaces/openapi/document.ts";
import { useUrlState } from "../api/use-url-state.ts";
import { Card } from "../ui/card.tsx";
import { Code } from "../ui/code-block.tsx";
import { Sheet } from "../ui/dialog.tsx";
import { PageHeader } from "../ui/page-header.tsx";
import { QueryBoundary } from "../ui/query-boundary.tsx";
import { SearchInput } from "../ui/search-input.tsx";
import { OperationDetail } from "./operation-detail.tsx";
import { RouteLine } from "./route-line.tsx";

const DOCUMENT_PATH = "/v1/openapi.json";

async function loadOperations(): Promise<RestOperation[]> {
  const response = await fetch(DOCUMENT_PATH);
  if (!response.ok) throw new Error(`${DOCUMENT_PATH} answered ${response.status}.`);
  return operationsOf((await response.json()) as OpenApiDocument);
}

function titleOf(tag: string): string {
  return tag === "mqsc" ? "MQSC" : tag.charAt(0).toUpperCase() + tag.slice(1).replaceAll("-", " ");
}

function matching(operations: RestOperation[], search: string): RestOperation[] {
  const words = search.toLowerCase().split(/\s+/);
  return operations.filter(({ method, path, summary, operationId }) => {
    const text = `${method} ${path} ${summary} ${operationId}`.toLowerCase();
    return words.every((word) => text.includes(word));
  });
}

function Groups({ operations, onOpen }: { operations: RestOperation[]; onOpen: (id: string) => void }): ReactNode {
  if (operations.length === 0) return <p className="py-10 text-center text-muted">No operation matches.</p>;
  return [...Map.groupBy(operations, ({ tags: [tag = ""] }) => tag)].map(([tag, members]) => (
    <Card key={tag} title={titleOf(tag)} flush>
      <ul className="divide-y">
        {members.map((operation) => (
          <li key={operation.operationId}>
            <button
              type="button"
              onClick={() => onOpen(operation.operationId)}
              className="grid w-full gap-x-4 gap-y-0.5 px-4 py-2 text-left -outline-offset-2 hover:bg-subtle/50 md:grid-cols-2"
            >
              <RouteLine operation={operation} />
              <span className="text-muted">{operation.summary}</span>
            </button>
          </li>
        ))}
      </ul>
    </Card>
  ));
}

export function Reference(): ReactNode {
  const [{ search, operation }, setUrl] = useUrlState({ search: "", operation: "" });
  const query = useQuery({ queryKey: [DOCUMENT_PATH], queryFn: loadOperations, staleTime: Number.POSITIVE_INFINITY });
  const open = query.data?.find(({ operationId }) => operationId === operation);
  return (
    <>
      <PageHeader
        title="API reference"
        description={
          <>
            Send an API token as <Code>Authorization: Bearer TOKEN</Code>. A refusal is{" "}
            <Code>application/problem+json</Code>, with a stable <Code>code</Code>. To generate a client, use the{" "}
            <a className="link" href={DOCUMENT_PATH}>
              OpenAPI 3.1 document
            </a>
            .
          </>
        }
      />
      <SearchInput label="Find an operation" value={search} onChange={(search) => setUrl({ search })} />
      <QueryBoundary query={query}>
        {(all) => <Groups operations={matching(all, search)} onOpen={(operation) => setUrl({ operation }, "push")} />}
      </QueryBoundary>
      <Sheet wide open={open !== undefined} onOpenChange={() => setUrl({ operation: "" })} title={open?.summary ?? ""}>
        {open && <OperationDetail operation={open} />}
      </Sheet>
    </>
  );
}
