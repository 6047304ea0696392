"use client";

import { useQueryClient } from "@tanstack/react-query";
import { QRCodeSVG } from "qrcode.react";
import { type ReactNode, useState } from "react";
import { Button } from "../ui/button.tsx";
import { Card } from "../ui/card.tsx";
import { CodeBlock } from "../ui/code-block.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { Form } from "../ui/form.tsx";
import { StateBadge } from "../ui/state-badge.tsx";
import { useForm } from "../ui/use-form.ts";
import { callAuth } from "./call-auth.ts";
import { CodeField, PasswordField } from "./credential-fields.tsx";

interface Enrolment {
  totpURI: string;
  backupCodes: string[];
}

function Enrol({ totpURI, backupCodes, onClose }: Enrolment & { onClose: () => void }): ReactNode {
  const form = useForm({ code: "" }, ({ code }) =>
    callAuth("two-factor/verify-totp", { code: code.replaceAll(" ", "") }).then(onClose),
  );
  return (
    <Form form={form} submitLabel="Turn on" onCancel={onClose}>
      <p>Scan this with an authenticator app, or type in the key.</p>
      <QRCodeSVG
        value={totpURI}
        size={168}
        marginSize={3}
        title="QR code for an authenticator app"
        className="mx-auto rounded-md"
      />
      <CodeBlock label="Key" code={new URL(totpURI).searchParams.get("secret") ?? ""} />
      <p>Keep these backup codes. Each signs you in once without the app, and they are not shown again.</p>
      <CodeBlock
        label="Backup codes"
        code={backupCodes
          .map((code, index) => code + (index % 2 ? "\n" : "  "))
          .join("")
          .trim()}
      />
      <CodeField hint="The six digits that the app shows now." {...form.bind("code")} />
    </Form>
  );
}

function Change({ enabled, onClose }: { enabled: boolean; onClose: () => void }): ReactNode {
  const [enrolment, setEnrolment] = useState<Enrolment>();
  const form = useForm({ password: "" }, (values) =>
    enabled
      ? callAuth("two-factor/disable", values).then(onClose)
      : callAuth<Enrolment>("two-factor/enable", values).then(setEnrolment),
  );
  if (enrolment) return <Enrol {...enrolment} onClose={onClose} />;
  return (
    <Form form={form} submitLabel={enabled ? "Turn off" : "Continue"} destructive={enabled} onCancel={onClose}>
      <PasswordField {...form.bind("password")} />
    </Form>
  );
}

export function TwoFactor({ enabled }: { enabled: boolean }): ReactNode {
  const queryClient = useQueryClient();
  const [open, setOpen] = useState(false);
  const close = (): void => {
    setOpen(false);
    void queryClient.invalidateQueries();
  };
  return (
    <Card
      title="Two-factor authentication"
      description="Asks for a code from an authenticator app when you sign in with your password."
    >
      <div className="flex items-center justify-between gap-2">
        <StateBadge tone={enabled ? "success" : "neutral"}>{enabled ? "On" : "Off"}</StateBadge>
        <Button onClick={() => setOpen(true)}>{enabled ? "Turn off two-factor" : "Set up two-factor"}</Button>
      </div>
      <Dialog title="Two-factor authentication" open={open} onOpenChange={setOpen}>
        <Change enabled={enabled} onClose={close} />
      </Dialog>
    </Card>
  );
}
