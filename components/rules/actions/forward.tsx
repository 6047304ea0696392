"use client";

import { Forward } from "lucide-react";
import type { ReactNode } from "react";
import { QueuePicker } from "../../queues/name-pickers.tsx";
import { Field } from "../../ui/field.tsx";
import { ListEditor } from "../../ui/list-editor.tsx";
import type { ActionForm, ActionProps } from "./action-form.ts";
import { placeholder, TemplateField } from "./template-field.tsx";

export interface ForwardValues {
  queues: string[];
  label: string;
}

function ForwardFields({ form, faults, manager }: ActionProps): ReactNode {
  return (
    <>
      <Field label="Queues or topics" name="action.queues" hint="For one on another manager, type queue@MANAGER.">
        <ListEditor noun="queue" blank="" {...form.bind("queues")}>
          {(queue, change, label) => (
            <QueuePicker topics aria-label={label} manager={manager} value={queue} onChange={change} />
          )}
        </ListEditor>
      </Field>
      <TemplateField
        {...{ form, faults }}
        label="New label"
        setting="label"
        example={`Order ${placeholder("json.id")}`}
      />
    </>
  );
}

export const forward: ActionForm<"forward", ForwardValues> = {
  label: "Forward",
  icon: Forward,
  purpose: "Puts it on other queues, local or remote.",
  blank: { queues: [""], label: "" },
  valuesOf: ({ queues, label = "" }) => ({ queues, label }),
  actionOf: ({ queues, label }) => ({ type: "forward", queues, label: label || undefined }),
  standIns: ({ queues }) => ({ queues: queues.some(Boolean) ? queues.filter(Boolean) : ["-"] }),
  summary: ({ queues }) => ["Forward to", queues.join(", ")],
  Fields: ForwardFields,
};
