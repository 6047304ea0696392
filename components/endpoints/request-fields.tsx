"use client";

import type { ReactNode } from "react";
import { Field } from "../ui/field.tsx";
import { Input } from "../ui/input.tsx";
import { KeyValueEditor } from "../ui/list-editor.tsx";
import { Select } from "../ui/select.tsx";
import { CertificateFields, type StoredCertificates } from "./certificate-fields.tsx";
import type { Endpoint, WebhookFieldsProps } from "./endpoint-values.ts";

const methods = (["POST", "PUT", "PATCH", "DELETE"] as const).map((value) => ({ value, label: value }));

const authTypes = [
  { value: "none", label: "The signature alone" },
  { value: "bearer", label: "Bearer token" },
  { value: "basic", label: "User name and password" },
  { value: "header", label: "A secret header" },
  { value: "oauth2", label: "OAuth2 client credentials" },
] as const;

const credentials = {
  basic: ["Password", "password"],
  bearer: ["Token", "token"],
  header: ["Header value", "value"],
  oauth2: ["Client secret", "clientSecret"],
} as const;

const clientAuthentications = [
  { value: "basic", label: "In a Basic header" },
  { value: "body", label: "In the request's body" },
] as const;

function TokenClientFields({ form, prefix }: Required<WebhookFieldsProps>): ReactNode {
  return (
    <>
      <Field
        label="Token URL"
        name={`${prefix}auth.tokenUrl`}
        hint="Calls share one access token from here. It is renewed before it ends, and after a 401."
      >
        <Input required mono inputMode="url" placeholder="https://login.example.com/token" {...form.bind("tokenUrl")} />
      </Field>
      <Field label="Client ID" name={`${prefix}auth.clientId`}>
        <Input required mono {...form.bind("clientId")} />
      </Field>
    </>
  );
}

function TokenRequestFields({ form, prefix }: Required<WebhookFieldsProps>): ReactNode {
  return (
    <div className="grid gap-4 sm:grid-cols-2">
      <Field label="Send the ID and secret" name={`${prefix}auth.clientAuthentication`}>
        <Select options={clientAuthentications} {...form.bind("clientAuthentication")} />
      </Field>
      <Field optional label="Scope" name={`${prefix}auth.scope`}>
        <Input mono placeholder="orders.read orders.write" {...form.bind("scope")} />
      </Field>
      <Field optional label="Audience" name={`${prefix}auth.audience`}>
        <Input mono {...form.bind("audience")} />
      </Field>
      <Field optional label="Resource" name={`${prefix}auth.resource`}>
        <Input mono {...form.bind("resource")} />
      </Field>
    </div>
  );
}

export function RequestFields({
  form,
  prefix = "",
  stored,
}: WebhookFieldsProps & { stored?: Pick<Endpoint, "auth"> & StoredCertificates }): ReactNode {
  const { authType } = form.values;
  const hasCredential = authType === stored?.auth.type;
  return (
    <>
      <div className="grid grid-cols-[7rem_1fr] gap-4">
        <Field label="Method" name={`${prefix}method`}>
          <Select options={methods} {...form.bind("method")} />
        </Field>
        <Field label="Authentication">
          <Select options={authTypes} {...form.bind("authType")} />
        </Field>
      </div>
      {authType === "basic" && (
        <Field label="User name" name={`${prefix}auth.username`}>
          <Input {...form.bind("username")} />
        </Field>
      )}
      {authType === "header" && (
        <Field label="Header name" name={`${prefix}auth.name`}>
          <Input required mono placeholder="X-Api-Key" {...form.bind("headerName")} />
        </Field>
      )}
      {authType === "oauth2" && <TokenClientFields {...{ form, prefix }} />}
      {authType !== "none" && (
        <Field
          label={credentials[authType][0]}
          name={`${prefix}auth.${credentials[authType][1]}`}
          hint="It is stored encrypted, and never shown."
        >
          <Input
            type="password"
            autoComplete="new-password"
            required={!hasCredential}
            placeholder={hasCredential ? "Leave blank to keep it" : undefined}
            {...form.bind("credential")}
          />
        </Field>
      )}
      {authType === "oauth2" && <TokenRequestFields {...{ form, prefix }} />}
      <Field
        label="Headers"
        name={`${prefix}headers`}
        hint="Sent with every call. Values are stored encrypted, and viewers see [secret]."
      >
        <KeyValueEditor noun="header" {...form.bind("headers")} />
      </Field>
      <CertificateFields {...{ form, prefix, stored }} />
    </>
  );
}
