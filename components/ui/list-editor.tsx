"use client";

import { ArrowDown, ArrowUp, Plus, X } from "lucide-react";
import type { ReactNode } from "react";
import { Button, IconButton } from "./button.tsx";
import { ControlGroup } from "./field.tsx";
import { Input } from "./input.tsx";
import { repeatedNames } from "./repeated-names.ts";

interface ListProps<Item> {
  value: Item[];
  onChange: (value: Item[]) => void;
  /** What one row is, in lower case: "header". */
  noun: string;
  /** Adds buttons that move a row up and down. */
  ordered?: boolean;
}

interface ListEditorProps<Item> extends ListProps<Item> {
  /** What a new row starts as. Without it there is no button to add one. */
  blank?: Item;
  children: (item: Item, change: (item: Item) => void, label: string, index: number) => ReactNode;
}

export function ListEditor<Item>({
  value,
  onChange,
  noun,
  ordered,
  blank,
  children,
}: ListEditorProps<Item>): ReactNode {
  return (
    <ControlGroup className="flex flex-col items-start gap-2">
      {value.map((item, index) => {
        const label = `${noun} ${index + 1}`;
        const others = value.toSpliced(index, 1);
        const moveTo = (position: number): void => onChange(others.toSpliced(position, 0, item));
        return (
          <div key={label} className="flex w-full items-center gap-1">
            <div className="flex min-w-0 flex-1 items-center gap-2">
              {children(item, (next) => onChange(value.with(index, next)), label, index)}
            </div>
            {ordered && (
              <>
                <IconButton
                  label={`Move ${label} up`}
                  icon={ArrowUp}
                  size="sm"
                  disabled={index === 0}
                  onClick={() => moveTo(index - 1)}
                />
                <IconButton
                  label={`Move ${label} down`}
                  icon={ArrowDown}
                  size="sm"
                  disabled={index === others.length}
                  onClick={() => moveTo(index + 1)}
                />
              </>
            )}
            <IconButton label={`Remove ${label}`} icon={X} size="sm" onClick={() => onChange(others)} />
          </div>
        );
      })}
      {blank !== undefined && (
        <Button size="sm" icon={Plus} onClick={() => onChange([...value, blank])}>
          Add {noun}
        </Button>
      )}
    </ControlGroup>
  );
}

export function StringListEditor({ placeholder, ...list }: ListProps<string> & { placeholder?: string }): ReactNode {
  return (
    <ListEditor {...list} blank="">
      {(text, change, label) => (
        <Input mono aria-label={label} placeholder={placeholder} value={text} onChange={change} />
      )}
    </ListEditor>
  );
}

/** Edits entries and not a record, because rows are blank or share a name while they are being typed. */
export function KeyValueEditor(list: ListProps<[string, string]>): ReactNode {
  const faults = repeatedNames(list.value, list.noun);
  const fault = faults.find(Boolean);
  return (
    <>
      <ListEditor<[string, string]> {...list} blank={["", ""]}>
        {([name, text], change, label, index) => (
          <>
            <Input
              mono
              required
              // This keeps the browser from submitting the form while a name is repeated.
              ref={(input) => input?.setCustomValidity(faults[index] ?? "")}
              aria-invalid={faults[index] ? true : undefined}
              aria-label={`Name of ${label}`}
              placeholder="Name"
              value={name}
              onChange={(next) => change([next, text])}
            />
            <Input
              mono
              aria-label={`Value of ${label}`}
              placeholder="Value"
              value={text}
              onChange={(next) => change([name, next])}
            />
          </>
        )}
      </ListEditor>
      {fault && (
        <p role="alert" className="wrap-anywhere font-medium text-danger text-xs">
          {fault}
        </p>
      )}
    </>
  );
}
