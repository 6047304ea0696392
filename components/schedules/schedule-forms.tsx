"use client";

import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { useTRPC } from "../api/trpc.ts";
import { useAction } from "../api/use-action.ts";
import { useObjectForm } from "../changes/use-object-form.tsx";
import { RefFields } from "../managers/ref-fields.tsx";
import { refOf } from "../queues/queue-data.ts";
import { paths } from "../shell/paths.ts";
import { Card } from "../ui/card.tsx";
import { Form } from "../ui/form.tsx";
import { useForm } from "../ui/use-form.ts";
import { MessageFields, TimingFields } from "./schedule-fields.tsx";
import { blankValues, type Schedule, settingsOf, valuesOf } from "./schedule-values.ts";

export function NewSchedule({ manager, onClose }: { manager: string; onClose: () => void }): ReactNode {
  const router = useRouter();
  const put = useAction(useTRPC().schedules.put.mutationOptions(), {
    success: "Schedule created",
    onSuccess: (made) => router.push(paths.schedule(made.name, { manager: made.manager })),
  });
  const form = useForm({ name: "", manager, ...blankValues() }, (values) =>
    put.submit({ ...settingsOf(values), name: values.name, ifNoneMatch: "*" }),
  );
  return (
    <Form form={form} submitLabel="Create schedule" onCancel={onClose}>
      <RefFields form={form} />
      <TimingFields form={form} />
      <MessageFields form={form} manager={form.values.manager} />
    </Form>
  );
}

export function ScheduleSettings({ schedule }: { schedule: Schedule }): ReactNode {
  const patch = useAction(useTRPC().schedules.patch.mutationOptions(), { success: "Settings saved" });
  const form = useObjectForm({
    kind: "schedule",
    object: schedule,
    valuesOf,
    save: (values, condition) => patch.submit({ ...settingsOf(values), ...refOf(schedule), ...condition }),
  });
  return (
    <Form form={form} submitLabel="Save settings" className="max-w-5xl">
      <div className="grid items-start gap-4 md:grid-cols-2">
        <Card title="When">
          <TimingFields form={form} />
        </Card>
        <Card title="Message">
          <MessageFields form={form} manager={schedule.manager} />
        </Card>
      </div>
    </Form>
  );
}
