"use client";

import type { ReactNode } from "react";
import { useTRPC } from "../api/trpc.ts";
import { useAction } from "../api/use-action.ts";
import { useObjectForm } from "../changes/use-object-form.tsx";
import { refOf } from "../queues/queue-data.ts";
import { Field } from "../ui/field.tsx";
import { Form } from "../ui/form.tsx";
import { Input, Textarea } from "../ui/input.tsx";
import type { ListedLabel, Topic } from "./topic-data.ts";

interface LabelFormProps {
  topic: Topic;
  /** The label to edit. With none, one is added. */
  editing?: string;
  onClose: () => void;
}

export function LabelForm({ topic, editing, onClose }: LabelFormProps): ReactNode {
  const patch = useAction(useTRPC().topics.patch.mutationOptions(), {
    success: editing ? "Label saved" : "Label added",
    onSuccess: onClose,
  });
  const placeIn = (labels: ListedLabel[]): number => labels.findIndex(({ name }) => name === editing);
  const form = useObjectForm({
    kind: "topic",
    object: topic,
    // The list is saved whole. As a field that nobody types in, it takes in others' changes to the rest of it.
    valuesOf: ({ labels }) => ({
      name: editing ?? "",
      description: "",
      example: "",
      ...labels[placeIn(labels)],
      labels,
    }),
    save: ({ labels, ...typed }, condition) => {
      const label = { ...typed, name: editing ?? typed.name.trim() };
      const place = placeIn(labels);
      if (editing && place < 0) throw new Error(`Somebody has removed "${editing}" meanwhile. Nothing was saved.`);
      if (!editing && labels.some(({ name }) => name === label.name))
        throw new Error(`The topic already lists "${label.name}".`);
      const changed = editing ? labels.with(place, label) : [...labels, label];
      return patch.submit({ ...refOf(topic), ...condition, labels: changed });
    },
  });
  const { labels } = form.values;
  const path = `labels.${editing ? placeIn(labels) : labels.length}`;
  return (
    <Form form={form} submitLabel={editing ? "Save label" : "Add label"} onCancel={onClose}>
      {!editing && (
        <Field label="Label" name={`${path}.name`} hint="Exactly as messages are published with it.">
          <Input required mono placeholder="invoice.paid" {...form.bind("name")} />
        </Field>
      )}
      <Field optional label="Description" name={`${path}.description`} hint="Customers read it in their portal.">
        <Input {...form.bind("description")} />
      </Field>
      <Field
        optional
        label="Example"
        name={`${path}.example`}
        hint="A body. Customers see it, and a test event carries it."
      >
        <Textarea mono rows={8} placeholder='{"total": 120}' {...form.bind("example")} />
      </Field>
    </Form>
  );
}
