"use client";

import { Tabs as Primitive } from "radix-ui";
import { type ReactNode, useReducer } from "react";
import { useUrlState } from "../api/use-url-state.ts";
import { formatCount } from "./format.ts";
import { CountUnsaved, useCountUnsaved } from "./unsaved-input.ts";

interface TabsProps {
  label: string;
  /** A closed tab's content is unmounted, unless a form in it has unsaved input. The first is the default. */
  tabs: { value: string; label: string; count?: number; content: ReactNode }[];
  /** The query parameter that holds the open tab. */
  param?: string;
}

function Panel({ value, open, children }: { value: string; open: boolean; children: ReactNode }): ReactNode {
  const [unsaved, countWithin] = useReducer((count: number, change: number) => count + change, 0);
  const countUnsaved = useCountUnsaved(countWithin);
  return (
    <Primitive.Content
      value={value}
      forceMount={unsaved > 0 || undefined}
      hidden={!open}
      className="mt-4 flex flex-col gap-4"
    >
      <CountUnsaved value={countUnsaved}>{children}</CountUnsaved>
    </Primitive.Content>
  );
}

export function Tabs({ label, tabs, param = "tab" }: TabsProps): ReactNode {
  const [state, setState] = useUrlState({ [param]: tabs[0]?.value ?? "" });
  const open = tabs.find(({ value }) => value === state[param]) ?? tabs[0];
  return (
    <Primitive.Root value={open?.value} onValueChange={(value) => setState({ [param]: value })} className="min-w-0">
      <Primitive.List
        aria-label={label}
        className="flex flex-wrap gap-x-2.5 shadow-[inset_0_-1px_var(--color-line)] sm:gap-x-5"
      >
        {tabs.map(({ value, label, count }) => (
          <Primitive.Trigger
            key={value}
            value={value}
            className="flex h-9 shrink-0 items-center gap-1.5 border-transparent border-b-2 font-medium text-muted -outline-offset-2 hover:text-ink aria-selected:border-accent aria-selected:text-ink"
          >
            {label}
            {count !== undefined && (
              <span className="rounded-full bg-subtle px-1.5 text-muted text-xs tabular-nums">
                {formatCount(count)}
              </span>
            )}
          </Primitive.Trigger>
        ))}
      </Primitive.List>
      {tabs.map(({ value, content }) => (
        <Panel key={value} value={value} open={value === open?.value}>
          {content}
        </Panel>
      ))}
    </Primitive.Root>
  );
}
