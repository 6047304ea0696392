"use client";

import type { ReactNode } from "react";
import { Dialog, type DialogProps } from "./dialog.tsx";
import { Form } from "./form.tsx";
import { pluralise } from "./format.ts";
import { useForm } from "./use-form.ts";

interface ConfirmationProps {
  /** The button's first words: "Purge". */
  verb: string;
  /** What the action will touch, which completes the button: "Purge 1,204 messages". */
  touches?: { count: number; noun: string; plural?: string };
  destructive?: boolean;
  /** The dialog closes when this resolves, and shows the cause when it rejects. */
  onConfirm: () => Promise<unknown>;
  onOpenChange: (open: boolean) => void;
  children?: ReactNode;
}

function Confirmation({
  verb,
  touches,
  destructive = true,
  onConfirm,
  onOpenChange,
  children,
}: ConfirmationProps): ReactNode {
  const close = (): void => onOpenChange(false);
  const form = useForm({}, () => onConfirm().then(close));
  const label = touches ? `${verb} ${pluralise(touches.count, touches.noun, touches.plural)}` : verb;
  return (
    <Form form={form} submitLabel={label} destructive={destructive} onCancel={close}>
      {children}
    </Form>
  );
}

export function ConfirmDialog({
  open,
  title,
  description,
  ...confirmation
}: ConfirmationProps & Pick<DialogProps, "open" | "title" | "description">): ReactNode {
  return (
    <Dialog open={open} onOpenChange={confirmation.onOpenChange} title={title} description={description}>
      <Confirmation {...confirmation} />
    </Dialog>
  );
}
