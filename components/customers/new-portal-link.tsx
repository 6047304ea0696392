"use client";

import { useQuery } from "@tanstack/react-query";
import { ExternalLink } from "lucide-react";
import { type ReactNode, useState } from "react";
import { type Outputs, useTRPC } from "../api/trpc.ts";
import { useAction } from "../api/use-action.ts";
import { whileSearching } from "../queues/name-pickers.tsx";
import { defaultManager } from "../shell/paths.ts";
import { eventsTopic } from "../topics/topic-data.ts";
import { ButtonLink } from "../ui/button.tsx";
import { Combobox } from "../ui/combobox.tsx";
import { DoneButton } from "../ui/done-button.tsx";
import { Field } from "../ui/field.tsx";
import { Form } from "../ui/form.tsx";
import { qualifiedName } from "../ui/qualified-name.ts";
import { RelativeTime } from "../ui/relative-time.tsx";
import { SecretOnce } from "../ui/secret-once.tsx";
import { Select } from "../ui/select.tsx";
import { Switch } from "../ui/switch.tsx";
import { useForm } from "../ui/use-form.ts";

const lifetimes = [
  { value: "3600", label: "In 1 hour" },
  { value: "86400", label: "In 1 day" },
  { value: "604800", label: "In 7 days" },
];

function Made({ link, onClose }: { link: Outputs["portalAdmin"]["createLink"]; onClose: () => void }): ReactNode {
  return (
    <>
      <SecretOnce label="link" secret={link.url} />
      <p className="text-muted">
        Whoever has it can {link.readOnly ? "read this customer's messages" : "act as this customer"}. It expires{" "}
        <RelativeTime at={link.expiresAt} />.
      </p>
      <div className="flex justify-between gap-2">
        <ButtonLink icon={ExternalLink} href={link.url} target="_blank" rel="noreferrer" prefetch={false}>
          Open the portal
        </ButtonLink>
        <DoneButton onClick={onClose} />
      </div>
    </>
  );
}

export function NewPortalLink({ customer, onClose }: { customer: string; onClose: () => void }): ReactNode {
  const { topics, portalAdmin } = useTRPC();
  const [search, setSearch] = useState("");
  const { data, error } = useQuery(topics.list.queryOptions({ search: search.split("@")[0] }, whileSearching));
  const offered = data?.topics.filter(({ name }) => name !== eventsTopic) ?? [];
  const names = offered.map(({ name, manager }) => qualifiedName(name, manager));
  const [made, setMade] = useState<Outputs["portalAdmin"]["createLink"]>();
  const create = useAction(portalAdmin.createLink.mutationOptions(), { onSuccess: setMade });
  const only = (!search && names.length === 1 && names[0]) || "";
  const form = useForm({ address: only, seconds: "3600", readOnly: false }, ({ address, seconds, readOnly }) => {
    const [topic, manager = defaultManager] = address.split("@");
    return create.submit({
      name: customer,
      readOnly,
      expiresInSeconds: Number(seconds),
      ...(topic && { topic, manager }),
    });
  });
  if (made) return <Made link={made} onClose={onClose} />;
  return (
    <Form form={form} submitLabel="Create link" onCancel={onClose}>
      <Field label="Topic" name="topic" hint="The portal shows and adds the customer's webhooks on this topic.">
        <Combobox options={names} error={error} onSearch={setSearch} {...form.bind("address")} />
      </Field>
      <Field label="Expires" name="expiresInSeconds">
        <Select options={lifetimes} {...form.bind("seconds")} />
      </Field>
      <Field inline label="Read-only" name="readOnly" hint="It can change nothing, send nothing and see no secret.">
        <Switch {...form.bind("readOnly")} />
      </Field>
    </Form>
  );
}
