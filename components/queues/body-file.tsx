"use client";

import type { ChangeEvent, ReactNode } from "react";
import { toast } from "sonner";
import { useControl } from "../ui/field.tsx";
import { formatBytes } from "../ui/format.ts";

const largestBody = 4 * 1024 * 1024;

/** Reads a file as a message's body. `onChange` gets null when no file is chosen any more. */
export function BodyFile({ onChange }: { onChange: (base64: string | null, contentType: string) => void }): ReactNode {
  function read({ target }: ChangeEvent<HTMLInputElement>): void {
    const [file] = target.files ?? [];
    if (!file || file.size > largestBody) {
      if (file) toast.error(`The file has ${formatBytes(file.size)}, and a body can have ${formatBytes(largestBody)}.`);
      target.value = "";
      onChange(null, "application/json");
      return;
    }
    const reader = new FileReader();
    reader.onload = () => onChange(String(reader.result).split(",")[1] ?? "", file.type || "application/octet-stream");
    reader.onerror = () => toast.error(`${file.name} could not be read.`);
    reader.readAsDataURL(file);
  }
  return (
    <input
      type="file"
      {...useControl()}
      onChange={read}
      className="text-muted file:mr-3 file:h-7 file:rounded-md file:border file:border-line-strong file:bg-surface file:px-2 file:font-medium file:text-ink file:text-xs"
    />
  );
}
