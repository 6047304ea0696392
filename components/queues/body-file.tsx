"use client";

import { type ReactNode, useRef } from "react";
import { toast } from "sonner";
import { Button } from "../ui/button.tsx";
import { useControl } from "../ui/field.tsx";
import { formatBytes } from "../ui/format.ts";

const largestBody = 4 * 1024 * 1024;

interface BodyFileProps {
  chosen: boolean;
  /** Gets null when no file is chosen any more. */
  onChange: (base64: string | null, contentType: string) => void;
}

/** Reads a file as a message's body. */
export function BodyFile({ chosen, onChange }: BodyFileProps): ReactNode {
  const input = useRef<HTMLInputElement>(null);

  function clear(cause?: string): void {
    if (cause) toast.error(cause);
    if (input.current) input.current.value = "";
    onChange(null, "application/json");
  }

  function read(file: File): void {
    if (file.size > largestBody) {
      clear(`${file.name} is larger than a body can be, which is ${formatBytes(largestBody)}.`);
      return;
    }
    const reader = new FileReader();
    reader.onload = () => onChange(String(reader.result).split(",")[1] ?? "", file.type || "application/octet-stream");
    reader.onerror = () => clear(`${file.name} could not be read.`);
    reader.readAsDataURL(file);
  }

  return (
    <div className="flex items-center gap-2">
      <input
        ref={input}
        type="file"
        {...useControl()}
        onChange={({ target: { files } }) => (files?.[0] ? read(files[0]) : clear())}
        className="min-w-0 flex-1 text-muted file:mr-3 file:h-7 file:rounded-md file:border file:border-line-strong file:bg-surface file:px-2 file:font-medium file:text-ink file:text-xs"
      />
      {chosen && (
        <Button size="sm" variant="ghost" onClick={() => clear()}>
          Remove the file
        </Button>
      )}
    </div>
  );
}
