import type { ReactNode } from "react";
import type { FieldGroup } from "../changes/merge-edits.ts";
import { Field } from "../ui/field.tsx";
import { Input } from "../ui/input.tsx";
import { Select } from "../ui/select.tsx";
import type { FormState } from "../ui/use-form.ts";
import { ManagerPicker, QueuePicker } from "./name-pickers.tsx";
import { type Queue, queueTypeOptions, queueTypes } from "./queue-data.ts";

type Leads = "target" | "topicString" | "remoteQueue" | "remoteManager" | "transmissionQueue";
type TypeSettings = Pick<Queue, "type" | Leads>;
export type TypeValues = Pick<Queue, "type"> & Record<Leads, string>;

export const typeGroup: FieldGroup<TypeValues> = [
  "type",
  "target",
  "topicString",
  "remoteQueue",
  "remoteManager",
  "transmissionQueue",
];

export function typeValues(queue?: TypeSettings): TypeValues {
  return {
    type: queue?.type ?? "local",
    target: queue?.target ?? "",
    topicString: queue?.topicString ?? "",
    remoteQueue: queue?.remoteQueue ?? "",
    remoteManager: queue?.remoteManager ?? "",
    transmissionQueue: queue?.transmissionQueue ?? "",
  };
}

/** What was typed for another type is left out, since the API refuses it. */
export function typeSettings(values: TypeValues): TypeSettings {
  const of = (type: Queue["type"], key: Leads): string | null => (values.type === type && values[key]) || null;
  return {
    type: values.type,
    target: of("alias", "target"),
    topicString: of("alias", "topicString"),
    remoteQueue: of("remote", "remoteQueue"),
    remoteManager: of("remote", "remoteManager"),
    transmissionQueue: of("remote", "transmissionQueue"),
  };
}

interface TypeFieldsProps {
  form: Pick<FormState<TypeValues>, "values" | "bind">;
  manager: string;
}

export function TypeFields({ form, manager }: TypeFieldsProps): ReactNode {
  const { type } = form.values;
  return (
    <>
      <Field label="Type" name="type" hint={queueTypes[type].purpose}>
        <Select options={queueTypeOptions} {...form.bind("type")} />
      </Field>
      {type === "alias" && (
        <>
          <Field label="Stands for" name="target">
            <QueuePicker topics manager={manager} {...form.bind("target")} />
          </Field>
          <Field
            optional
            label="Topic string"
            name="topicString"
            hint="For a topic: it leads each message's label, with a slash between."
          >
            <Input mono {...form.bind("topicString")} />
          </Field>
        </>
      )}
      {type === "remote" && (
        <>
          <Field label="Remote manager" name="remoteManager">
            <ManagerPicker allowCustom {...form.bind("remoteManager")} />
          </Field>
          <Field
            optional
            label="Remote queue"
            name="remoteQueue"
            hint="With none, this name is an alias for the manager."
          >
            <Input mono {...form.bind("remoteQueue")} />
          </Field>
          <Field label="Transmission queue" name="transmissionQueue">
            <QueuePicker
              manager={manager}
              type="transmission"
              noneLabel="The one named like the manager, or the default"
              {...form.bind("transmissionQueue")}
            />
          </Field>
        </>
      )}
    </>
  );
}
