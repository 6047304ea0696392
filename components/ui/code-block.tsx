"use client";

import type { ReactNode } from "react";
import { CopyButton } from "./copy-button.tsx";
import { type ApiCall, curlLine } from "./curl-line.ts";
import { useOrigin } from "./use-origin.ts";

export function CodeBlock({ code, label = "code" }: { code: string; label?: string }): ReactNode {
  return (
    <div className="flex min-w-0 items-start rounded-lg border bg-canvas text-left text-ink">
      <pre className="wrap-anywhere min-w-0 flex-1 whitespace-pre-wrap py-2.5 pl-3 text-xs leading-5">
        <code>{code}</code>
      </pre>
      <CopyButton text={code} label={label} className="m-1.5" />
    </div>
  );
}

export function CurlBlock({ call }: { call: ApiCall }): ReactNode {
  return <CodeBlock label="command" code={curlLine(useOrigin(), call)} />;
}

export function Code({ children }: { children: ReactNode }): ReactNode {
  return <code className="wrap-anywhere rounded-sm bg-subtle px-1 py-px text-ink text-xs">{children}</code>;
}
