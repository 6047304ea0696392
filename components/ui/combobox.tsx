"use client";

import { Command } from "cmdk";
import { Check, ChevronsUpDown } from "lucide-react";
import { Popover } from "radix-ui";
import { type ReactNode, useState } from "react";
import { problemOf } from "../api/problem.ts";
import { cn } from "./cn.ts";
import { useControl } from "./field.tsx";

const mostShown = 100;

interface ComboboxProps {
  value: string;
  onChange: (value: string) => void;
  options: readonly string[];
  /** The failure of the query for the options. */
  error?: unknown;
  placeholder?: string;
  /** Also accepts a name that is not listed, such as `queue@MANAGER`. */
  allowCustom?: boolean;
  /** Offers the empty value under this label. */
  noneLabel?: string;
  /** A word or two beside a name. */
  hintOf?: (name: string) => string | undefined;
  /** Hears what is typed, for options that are searched on the server. */
  onSearch?: (text: string) => void;
  className?: string;
  "aria-label"?: string;
}

export function Combobox({
  value,
  onChange,
  options,
  error,
  placeholder = "Choose…",
  allowCustom,
  noneLabel,
  hintOf,
  onSearch,
  className,
  ...props
}: ComboboxProps): ReactNode {
  const [open, setOpen] = useState(false);
  const [search, setSearch] = useState("");
  const typed = search.trim();
  const exact = options.includes(typed);
  const matches = options.filter((name) => name !== typed && name.toLowerCase().includes(typed.toLowerCase()));
  const choices = [...(exact ? [typed] : []), ...matches.slice(0, mostShown)].map((name) => ({ name, label: name }));
  if (allowCustom && typed && !exact) choices.push({ name: typed, label: `Use “${typed}”` });
  if (noneLabel && !typed) choices.unshift({ name: "", label: noneLabel });

  function type(text: string): void {
    setSearch(text);
    onSearch?.(text.trim());
  }

  function toggle(next: boolean): void {
    setOpen(next);
    type("");
  }

  return (
    <Popover.Root modal open={open} onOpenChange={toggle}>
      <Popover.Trigger
        role="combobox"
        {...useControl()}
        className={cn("control flex items-center justify-between gap-2", className)}
        {...props}
      >
        <span className={cn("truncate", !value && "text-muted")}>{value || noneLabel || placeholder}</span>
        <ChevronsUpDown className="size-3.5 text-muted" />
      </Popover.Trigger>
      <Popover.Portal>
        <Popover.Content
          aria-label="Choose a name"
          align="start"
          sideOffset={4}
          collisionPadding={8}
          className="overlay w-(--radix-popover-trigger-width) min-w-60"
        >
          <Command label="Search names" shouldFilter={false} loop>
            <Command.Input
              value={search}
              onValueChange={type}
              placeholder="Search…"
              className="h-9 w-full border-b px-3 outline-none placeholder:text-muted max-sm:text-[16px]"
            />
            {error ? (
              <p role="alert" className="wrap-anywhere px-3 pt-3 pb-1 text-danger">
                The names could not be loaded. {problemOf(error).detail}
              </p>
            ) : (
              choices.length === 0 && <p className="px-3 pt-3 pb-1 text-muted">No names match.</p>
            )}
            <Command.List className="max-h-60 overflow-y-auto p-1">
              {choices.map(({ name, label }) => (
                <Command.Item
                  key={name}
                  value={label}
                  onSelect={() => {
                    onChange(name);
                    toggle(false);
                  }}
                  className="flex h-8 cursor-pointer items-center justify-between gap-2 rounded-md px-2 aria-selected:bg-subtle"
                >
                  <span className="truncate">{label}</span>
                  <span className="ml-auto max-w-1/2 shrink-0 truncate text-muted text-xs empty:hidden">
                    {hintOf?.(name)}
                  </span>
                  {name === value && <Check className="text-accent" />}
                </Command.Item>
              ))}
            </Command.List>
            {matches.length > mostShown && (
              <p className="border-t px-3 py-2 text-muted text-xs">
                Type to find the other {matches.length - mostShown}.
              </p>
            )}
          </Command>
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}
