import type { ReactNode } from "react";
import type { Outputs } from "../api/trpc.ts";
import { Checkbox } from "../ui/checkbox.tsx";
import { ControlGroup, Field } from "../ui/field.tsx";

export type AcknowledgementKind = Outputs["schedules"]["get"]["acknowledge"][number];

const kinds: [AcknowledgementKind, label: string, hint: string][] = [
  ["arrival", "Arrival", "It is on the queue that it was sent to."],
  ["delivery", "Delivery", "A reader or a trigger is done with it."],
  ["expiry", "Expiry", "Its time to live ran out."],
  ["failure", "Failure", "It was dead-lettered, discarded or purged."],
];

interface AcknowledgeFieldProps {
  name: string;
  value: AcknowledgementKind[];
  onChange: (value: AcknowledgementKind[]) => void;
}

export function AcknowledgeField({ name, value, onChange }: AcknowledgeFieldProps): ReactNode {
  return (
    <Field
      label="Acknowledge"
      name={name}
      hint="Each puts one acknowledgement on the queue in Reply to."
      className="sm:col-span-2"
    >
      <ControlGroup className="grid gap-x-4 gap-y-2 sm:grid-cols-2">
        {kinds.map(([kind, label, hint]) => (
          <Field key={kind} inline label={label} hint={hint}>
            <Checkbox
              value={value.includes(kind)}
              onChange={(wanted) => onChange(wanted ? [...value, kind] : value.filter((other) => other !== kind))}
            />
          </Field>
        ))}
      </ControlGroup>
    </Field>
  );
}
