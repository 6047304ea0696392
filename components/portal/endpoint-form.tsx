"use client";

import { useQuery } from "@tanstack/react-query";
import { Asterisk, ListChecks } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useTRPC } from "../api/trpc.ts";
import { useAction } from "../api/use-action.ts";
import { ChoiceCards } from "../ui/choice-cards.tsx";
import { type DialogProps, Sheet } from "../ui/dialog.tsx";
import { ControlGroup, Field } from "../ui/field.tsx";
import { Form } from "../ui/form.tsx";
import { Input } from "../ui/input.tsx";
import { QueryBoundary } from "../ui/query-boundary.tsx";
import { changedFrom, type FormState, useForm } from "../ui/use-form.ts";
import { EventTypePicker } from "./event-type-picker.tsx";
import { type Endpoint, type EventType, usePlace } from "./portal-data.ts";

export type Opening = Pick<DialogProps, "open" | "onOpenChange">;
type Settings = Pick<Endpoint, "url" | "description" | "eventTypes">;

interface Values extends Settings {
  events: "all" | "chosen";
}

const choices = {
  all: { label: "All events", icon: Asterisk, purpose: "Also any types that are added later." },
  chosen: { label: "Selected events", icon: ListChecks, purpose: "Only the types that you pick." },
};

function valuesOf({ url, description, eventTypes }: Settings): Values {
  return { url, description, eventTypes, events: eventTypes.length > 0 ? "chosen" : "all" };
}

function settingsOf({ events, url, description, eventTypes }: Values): Settings {
  // The server takes an empty list to mean every event type.
  if (events === "chosen" && eventTypes.length === 0)
    throw new Error("Select at least one event type, or choose all events.");
  return { url, description, eventTypes: events === "all" ? [] : eventTypes };
}

/** The sender may have given an endpoint types or patterns that are not on offer. They are kept until they are unticked. */
function withUnlisted(listed: EventType[], held: string[]): EventType[] {
  const unlisted = held.filter((name) => !listed.some((type) => type.name === name));
  return [...unlisted.map((name) => ({ name, description: "", hasExample: false })), ...listed];
}

function Fields({ form, stored }: { form: FormState<Values>; stored?: Endpoint }): ReactNode {
  const query = useQuery(useTRPC().portal.eventTypes.queryOptions({}));
  const hint = stored?.urlLocked
    ? "It was set up for you with credentials, so only support can change it."
    : "Events are sent here as POST requests. Answer with a 2xx status to confirm each.";
  return (
    <>
      <Field label="Endpoint URL" name="url" hint={hint} className="[&_[role=alert]]:first-letter:uppercase">
        <Input
          required
          inputMode="url"
          placeholder="https://example.com/webhooks"
          disabled={stored?.urlLocked}
          {...form.bind("url")}
        />
      </Field>
      <Field label="Description" name="description" optional>
        <Input maxLength={1000} placeholder="What this endpoint is for" {...form.bind("description")} />
      </Field>
      <QueryBoundary query={query}>
        {({ eventTypes }) => {
          const offered = withUnlisted(eventTypes, stored?.eventTypes ?? []);
          if (offered.length === 0) return <p className="text-muted">The endpoint gets all events.</p>;
          return (
            <Field label="Events to send" name="eventTypes">
              <ControlGroup className="space-y-2">
                <ChoiceCards label="Which events" choices={choices} {...form.bind("events")} />
                {form.values.events === "chosen" && (
                  <EventTypePicker eventTypes={offered} {...form.bind("eventTypes")} />
                )}
              </ControlGroup>
            </Field>
          );
        }}
      </QueryBoundary>
    </>
  );
}

function Adding({ onClose }: { onClose: () => void }): ReactNode {
  const { open } = usePlace();
  const add = useAction(useTRPC().portal.addEndpoint.mutationOptions(), {
    success: "Endpoint added",
    onSuccess: ({ id }) => open({ endpoint: id, tab: "signing" }),
  });
  const form = useForm(valuesOf({ url: "", description: "", eventTypes: [] }), (values) =>
    add.submit(settingsOf(values)),
  );
  return (
    <Form form={form} submitLabel="Add endpoint" onCancel={onClose}>
      <Fields form={form} />
    </Form>
  );
}

export function AddEndpoint(opening: Opening): ReactNode {
  return (
    <Sheet title="Add an endpoint" {...opening}>
      <Adding onClose={() => opening.onOpenChange(false)} />
    </Sheet>
  );
}

function Editing({ endpoint, onClose }: { endpoint: Endpoint; onClose: () => void }): ReactNode {
  const [seen, setSeen] = useState(endpoint);
  const edit = useAction(useTRPC().portal.editEndpoint.mutationOptions(), {
    success: "Endpoint saved",
    onSuccess: onClose,
  });
  const form = useForm(valuesOf(seen), (values) =>
    edit.submit({ id: seen.id, ifMatch: seen.etag, ...changedFrom<Settings>(seen, settingsOf(values)) }),
  );
  // Once the person has been told of somebody else's change, the form shows it under their own edits.
  if (form.problem?.code === "precondition_failed" && seen.etag !== endpoint.etag) setSeen(endpoint);
  return (
    <Form form={form} submitLabel="Save" onCancel={onClose}>
      <Fields form={form} stored={seen} />
    </Form>
  );
}

export function EditEndpoint({ endpoint, ...opening }: Opening & { endpoint: Endpoint }): ReactNode {
  return (
    <Sheet title="Edit the endpoint" {...opening}>
      <Editing endpoint={endpoint} onClose={() => opening.onOpenChange(false)} />
    </Sheet>
  );
}
