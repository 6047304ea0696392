"use client";

import { Search } from "lucide-react";
import { Dialog } from "radix-ui";
import { type ReactNode, useEffect, useState } from "react";
import { PaletteSearch } from "./palette-search.tsx";

export function Palette(): ReactNode {
  const [open, setOpen] = useState(false);
  // Known only in the browser, and shown once the keys work.
  const [shortcut, setShortcut] = useState("");

  useEffect(() => {
    const toggle = (event: KeyboardEvent): void => {
      if (!(event.ctrlKey || event.metaKey) || event.shiftKey || event.key.toLowerCase() !== "k") return;
      event.preventDefault();
      setOpen((was) => !was);
    };
    document.addEventListener("keydown", toggle);
    setShortcut(navigator.userAgent.includes("Mac") ? "⌘ K" : "Ctrl K");
    return () => document.removeEventListener("keydown", toggle);
  }, []);

  return (
    <Dialog.Root open={open} onOpenChange={setOpen}>
      <Dialog.Trigger
        aria-keyshortcuts="Control+K Meta+K"
        className="flex h-8 w-full items-center gap-2 rounded-md border bg-canvas px-2 text-muted hover:border-line-strong hover:text-ink"
      >
        <Search className="size-3.5" />
        Search
        <kbd aria-hidden className="ml-auto font-sans text-xs max-lg:hidden">
          {shortcut}
        </kbd>
      </Dialog.Trigger>
      <Dialog.Portal>
        <Dialog.Overlay className="fixed inset-0 z-50 bg-scrim" />
        <Dialog.Content
          aria-describedby={undefined}
          className="overlay fixed inset-x-3 top-[8dvh] mx-auto flex max-h-[min(42rem,84dvh)] max-w-xl flex-col"
        >
          <Dialog.Title className="sr-only">Go to</Dialog.Title>
          <PaletteSearch onLeave={() => setOpen(false)} />
        </Dialog.Content>
      </Dialog.Portal>
    </Dialog.Root>
  );
}
