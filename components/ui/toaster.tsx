"use client";

import type { ReactNode } from "react";
import { Toaster as Sonner } from "sonner";

export function Toaster(): ReactNode {
  return (
    <Sonner
      toastOptions={{
        unstyled: true,
        classNames: {
          toast:
            "wrap-anywhere pointer-events-auto flex w-full items-center gap-2.5 rounded-lg border bg-raised px-3.5 py-3 font-sans text-ink text-sm shadow-overlay",
          success: "[&_svg]:text-success",
          error: "[&_svg]:text-danger",
          actionButton: "link ml-auto shrink-0",
        },
      }}
    />
  );
}
