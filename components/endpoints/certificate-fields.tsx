"use client";

import { FileUp, X } from "lucide-react";
import { type ReactNode, useRef } from "react";
import { toast } from "sonner";
import { decodeText } from "../../common/decode-text.ts";
import { Button } from "../ui/button.tsx";
import { Disclosure } from "../ui/disclosure.tsx";
import { Field } from "../ui/field.tsx";
import { formatExactTime } from "../ui/format.ts";
import { Textarea } from "../ui/input.tsx";
import { RelativeTime } from "../ui/relative-time.tsx";
import type { Endpoint, WebhookFieldsProps } from "./endpoint-values.ts";

type Facts = Endpoint["certificates"]["authorities"][number];

export type StoredCertificates = Pick<Endpoint, "clientCertificate" | "certificateAuthority" | "certificates">;

const MAX_FILE_BYTES = 65_536;

/** A binary file, such as a .cer in DER, becomes base64, which the server reads too. */
async function readFile(file: File): Promise<string> {
  const bytes = new Uint8Array(await file.arrayBuffer());
  try {
    return decodeText(bytes);
  } catch {
    return btoa(String.fromCharCode(...bytes));
  }
}

interface PemFieldProps {
  label: string;
  name: string;
  hint: string;
  placeholder: string;
  /** What the stored text holds. */
  facts?: Facts[];
  value: string;
  onChange: (value: string) => void;
}

function PemField({ label, name, hint, facts = [], ...text }: PemFieldProps): ReactNode {
  const picker = useRef<HTMLInputElement>(null);
  async function open(input: HTMLInputElement): Promise<void> {
    const file = input.files?.[0];
    if (file && file.size > MAX_FILE_BYTES) toast.error(`${file.name} was not opened. It is larger than 64 KiB.`);
    else if (file) text.onChange(await readFile(file));
    input.value = "";
  }
  return (
    <Field optional {...{ label, name, hint }}>
      {facts.map(({ subject, issuer, endsAt, fingerprint }) => (
        <p key={fingerprint} className="wrap-anywhere">
          <span className="font-mono text-xs">{subject}</span>
          <span className="block text-muted text-xs">
            Issued by {issuer}. Valid until {formatExactTime(endsAt)} (<RelativeTime at={endsAt} />
            ).
          </span>
        </p>
      ))}
      <Textarea mono rows={3} className="text-xs" {...text} />
      <input ref={picker} type="file" hidden onChange={({ target }) => void open(target)} />
      <div className="flex flex-wrap gap-1">
        <Button size="sm" icon={FileUp} aria-label={`Open a file: ${label}`} onClick={() => picker.current?.click()}>
          Open a file
        </Button>
        {text.value && (
          <Button size="sm" variant="ghost" icon={X} aria-label={`Remove: ${label}`} onClick={() => text.onChange("")}>
            Remove
          </Button>
        )}
      </div>
    </Field>
  );
}

export function CertificateFields({
  form,
  prefix = "",
  stored,
}: WebhookFieldsProps & { stored?: StoredCertificates }): ReactNode {
  const { certificate, certificateAuthority } = form.values;
  const { client, authorities = [] } = stored?.certificates ?? {};
  return (
    <Disclosure
      summary="Client certificate and certificate authority"
      open={Boolean(client) || authorities.length > 0}
      fields={[`${prefix}clientCertificate`, `${prefix}certificateAuthority`]}
    >
      <PemField
        label="Client certificate"
        name={`${prefix}clientCertificate.certificate`}
        hint="For a receiver that asks for one (mutual TLS). Include any intermediate certificates."
        placeholder="-----BEGIN CERTIFICATE-----"
        facts={client && certificate === stored?.clientCertificate?.certificate ? [client] : []}
        {...form.bind("certificate")}
      />
      <PemField
        label="Private key"
        name={`${prefix}clientCertificate.key`}
        hint="The client certificate's, with no passphrase. It is stored encrypted, and never shown."
        placeholder={client && certificate ? "Leave blank to keep it" : "-----BEGIN PRIVATE KEY-----"}
        {...form.bind("privateKey")}
      />
      <PemField
        label="Certificate authority"
        name={`${prefix}certificateAuthority`}
        hint="For a receiver whose certificate is private or self-signed. It is trusted in place of the public ones."
        placeholder="-----BEGIN CERTIFICATE-----"
        facts={certificateAuthority === stored?.certificateAuthority ? authorities : []}
        {...form.bind("certificateAuthority")}
      />
    </Disclosure>
  );
}
