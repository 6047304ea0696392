"use client";

import { Check, Copy } from "lucide-react";
import { type ReactNode, useState } from "react";
import { toast } from "sonner";
import { IconButton } from "./button.tsx";

const confirmationMs = 1500;

export function CopyButton({ text, label, className }: { text: string; label: string; className?: string }): ReactNode {
  const [copied, setCopied] = useState(false);

  async function copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(text);
      setCopied(true);
      setTimeout(() => setCopied(false), confirmationMs);
    } catch {
      toast.error("The browser refused to copy; it allows that only on HTTPS and localhost. Select the text instead.");
    }
  }

  return (
    <IconButton
      size="sm"
      label={copied ? "Copied" : `Copy ${label}`}
      icon={copied ? Check : Copy}
      className={className}
      onClick={copy}
    />
  );
}
