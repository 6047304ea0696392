import type { ReactNode } from "react";
import type { RestOperation } from "../../client/reference/operations.ts";
import { cn } from "../ui/cn.ts";

const colours: Record<string, string> = { GET: "text-success", POST: "text-accent", DELETE: "text-danger" };

export function RouteLine({ operation: { method, path } }: { operation: RestOperation }): ReactNode {
  return (
    <span className="flex min-w-0 items-baseline gap-2 font-mono text-xs leading-5">
      <span className={cn("w-12 shrink-0 font-semibold", colours[method] ?? "text-warning")}>{method}</span>
      <span className="wrap-anywhere">{path}</span>
    </span>
  );
}
