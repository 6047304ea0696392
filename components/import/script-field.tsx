"use client";

import { FileUp } from "lucide-react";
import { type ReactNode, useRef, useState } from "react";
import { decodeText } from "../../common/decode-text.ts";
import { Button } from "../ui/button.tsx";
import { Callout } from "../ui/callout.tsx";
import { Field } from "../ui/field.tsx";
import { pluralise } from "../ui/format.ts";
import { Textarea } from "../ui/input.tsx";

/** A text area lays out all its lines, which for a whole dump freezes the page for seconds. */
const MOST_SHOWN = 200_000;

interface ScriptFieldProps {
  label: string;
  placeholder: string;
  value: string;
  onChange: (value: string) => void;
  /** Further buttons, beside the one that opens a file. */
  children?: ReactNode;
}

export function ScriptField({ label, children, ...text }: ScriptFieldProps): ReactNode {
  const picker = useRef<HTMLInputElement>(null);
  const [unreadable, setUnreadable] = useState<string>();
  const open = async (input: HTMLInputElement): Promise<void> => {
    const file = input.files?.[0];
    if (!file) return;
    try {
      text.onChange(decodeText(new Uint8Array(await file.arrayBuffer())));
      setUnreadable(undefined);
    } catch (error) {
      setUnreadable(`${file.name} was not opened. ${(error as Error).message}`);
    }
    // So that the same file can be opened again after it is edited.
    input.value = "";
  };
  return (
    <div className="space-y-2">
      {text.value.length > MOST_SHOWN ? (
        <Callout
          title={`${pluralise(text.value.trimEnd().split("\n").length, "line")} loaded`}
          action={<Button onClick={() => text.onChange("")}>Clear</Button>}
        >
          That is too long to edit here.
        </Callout>
      ) : (
        <Field label={label}>
          <Textarea mono required rows={12} wrap="off" className="text-xs leading-5" {...text} />
        </Field>
      )}
      {unreadable && <Callout tone="danger">{unreadable}</Callout>}
      <input ref={picker} type="file" hidden onChange={({ target }) => void open(target)} />
      <div className="flex flex-wrap gap-2">
        <Button size="sm" icon={FileUp} onClick={() => picker.current?.click()}>
          Open a file
        </Button>
        {children}
      </div>
    </div>
  );
}
