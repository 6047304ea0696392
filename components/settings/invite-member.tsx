"use client";

import { type ReactNode, useState } from "react";
import { toast } from "sonner";
import type { Role } from "../../server/identity/tenants/grants.ts";
import { useTRPC } from "../api/trpc.ts";
import { useAction } from "../api/use-action.ts";
import { DoneButton } from "../ui/done-button.tsx";
import { Field } from "../ui/field.tsx";
import { Form } from "../ui/form.tsx";
import { Input } from "../ui/input.tsx";
import { SecretOnce } from "../ui/secret-once.tsx";
import { Select } from "../ui/select.tsx";
import { useForm } from "../ui/use-form.ts";

export const meanings: Record<Role, string> = {
  owner: "Can do everything, including making owners and deleting the tenant.",
  admin: "Does what a developer does, manages members and all tokens, and reads the audit log.",
  developer: "Sends, receives, changes every object, and makes tokens.",
  viewer: "Reads settings, messages and timelines, and changes nothing.",
};

export function rolesToGive(isOwner: boolean): Role[] {
  return (Object.keys(meanings) as Role[]).filter((role) => isOwner || role !== "owner");
}

export function InviteMember({ isOwner, onClose }: { isOwner: boolean; onClose: () => void }): ReactNode {
  const [link, setLink] = useState<string>();
  const invite = useAction(useTRPC().accounts.members.invite.mutationOptions(), {
    onSuccess(made, { email }) {
      if (made.link) return setLink(made.link);
      toast.success(`Invitation mailed to ${email}`);
      onClose();
    },
  });
  const form = useForm({ email: "", role: "developer" as Role }, invite.submit);
  if (link) {
    return (
      <div className="flex flex-col gap-4">
        <p className="wrap-anywhere">
          No mail was sent. Pass this link on to {form.values.email}. It works once, for 7 days.
        </p>
        <SecretOnce label="invitation link" secret={link} />
        <DoneButton onClick={onClose} />
      </div>
    );
  }
  return (
    <Form form={form} submitLabel="Invite" onCancel={onClose}>
      <Field label="Email" name="email">
        <Input required type="email" autoComplete="off" {...form.bind("email")} />
      </Field>
      <Field label="Role" name="role" hint={meanings[form.values.role]}>
        <Select options={rolesToGive(isOwner)} {...form.bind("role")} />
      </Field>
    </Form>
  );
}
