"use client";

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { ArrowDown, ArrowUp, Plus, X } from "lucide-react";
import { type ReactNode, useRef, useState } from "react";
import { useTRPC } from "../api/trpc.ts";
import type { Watched } from "../rules/dry-run.tsx";
import { RuleEditor } from "../rules/rule-editor.tsx";
import { Button, IconButton } from "../ui/button.tsx";
import { Card } from "../ui/card.tsx";
import { Combobox } from "../ui/combobox.tsx";
import { Sheet } from "../ui/dialog.tsx";
import { AttachedRule } from "./attached-rule.tsx";

interface RulesStepProps {
  value: string[];
  onChange: (rules: string[]) => void;
  watched: Watched;
}

export function RulesStep({ value: rules, onChange, watched }: RulesStepProps): ReactNode {
  const [search, setSearch] = useState("");
  const [creating, setCreating] = useState(false);
  const [announcement, announce] = useState("");
  const footer = useRef<HTMLDivElement>(null);
  const { data, error } = useQuery(
    useTRPC().rules.list.queryOptions({ search, limit: 100 + rules.length }, { placeholderData: keepPreviousData }),
  );
  const unattached = data?.rules.map(({ name }) => name).filter((name) => !rules.includes(name)) ?? [];
  const without = (name: string): string[] => rules.filter((other) => other !== name);

  function place(name: string, index: number): void {
    const others = without(name);
    if (index < 0 || index > others.length) return;
    onChange(others.toSpliced(index, 0, name));
    announce(`${name} is rule ${index + 1} of ${others.length + 1}.`);
  }

  function detach(name: string): void {
    onChange(without(name));
    announce(`${name} is detached.`);
    footer.current?.querySelector("button")?.focus();
  }

  // At either end a button is only marked as disabled, so that it keeps the keyboard's focus.
  const mover = { size: "sm", className: "aria-disabled:opacity-40" } as const;
  return (
    <Card
      flush
      title="Rules"
      description={`Every rule that matches a message on ${watched.queue} runs, in this order.`}
    >
      {rules.length === 0 ? (
        <p className="px-4 py-8 text-center text-muted">No rules are attached, so no message will match.</p>
      ) : (
        <ol aria-label="Attached rules" className="divide-y">
          {rules.map((name, index) => (
            <AttachedRule key={name} name={name} position={index + 1}>
              <IconButton
                {...mover}
                label={`Move ${name} up`}
                icon={ArrowUp}
                aria-disabled={index === 0}
                onClick={() => place(name, index - 1)}
              />
              <IconButton
                {...mover}
                label={`Move ${name} down`}
                icon={ArrowDown}
                aria-disabled={index === rules.length - 1}
                onClick={() => place(name, index + 1)}
              />
              <IconButton size="sm" label={`Detach ${name}`} icon={X} onClick={() => detach(name)} />
            </AttachedRule>
          ))}
        </ol>
      )}
      <div ref={footer} className="flex gap-2 border-t bg-canvas px-4 py-3">
        <Combobox
          aria-label="Attach a rule"
          placeholder="Attach a rule…"
          options={unattached}
          error={error}
          onSearch={setSearch}
          value=""
          onChange={(name) => place(name, rules.length)}
        />
        <Button icon={Plus} onClick={() => setCreating(true)}>
          New rule
        </Button>
      </div>
      <p role="status" className="sr-only">
        {announcement}
      </p>
      <Sheet
        wide
        title="New rule"
        description="It is attached when you create it."
        open={creating}
        onOpenChange={setCreating}
      >
        <RuleEditor
          watched={watched}
          onCancel={() => setCreating(false)}
          onSaved={({ name }) => {
            place(name, rules.length);
            setCreating(false);
          }}
        />
      </Sheet>
    </Card>
  );
}
