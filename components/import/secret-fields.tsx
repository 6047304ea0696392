"use client";

import type { ReactNode } from "react";
import { Button } from "../ui/button.tsx";
import { Field } from "../ui/field.tsx";
import { Input } from "../ui/input.tsx";
import { useShownInParts } from "./use-shown-in-parts.ts";

interface SecretFieldsProps {
  variables: string[];
  values: Record<string, string>;
  onChange: (values: Record<string, string>) => void;
}

/** One field for each `{ env: VARIABLE }` in a configuration file. */
export function SecretFields({ variables, values, onChange }: SecretFieldsProps): ReactNode {
  const { rows, paging } = useShownInParts(variables);
  if (variables.length === 0) return null;
  return (
    <fieldset className="min-w-0 space-y-3">
      <legend className="mb-0 font-semibold">Secrets</legend>
      <p className="text-muted text-xs">
        The file names these. Left empty, an object that exists keeps its secret, and a new endpoint gets a signing
        secret. A new endpoint needs its password, token, header value, client secret or private key.
      </p>
      <div className="wrap-anywhere grid items-end gap-3 md:grid-cols-2">
        {rows.map((variable) => (
          <Field key={variable} label={variable}>
            <Input
              type="password"
              autoComplete="new-password"
              value={Object.hasOwn(values, variable) ? (values[variable] ?? "") : ""}
              onChange={(value) => onChange({ ...values, [variable]: value })}
            />
          </Field>
        ))}
      </div>
      {paging.hasNextPage && <Button onClick={paging.fetchNextPage}>Show more secrets</Button>}
    </fieldset>
  );
}
