"use client";

import { type ReactNode, useState } from "react";
import { ChoiceCards } from "../ui/choice-cards.tsx";
import { Code } from "../ui/code-block.tsx";
import { Disclosure } from "../ui/disclosure.tsx";
import { Field } from "../ui/field.tsx";
import { Input } from "../ui/input.tsx";
import { KeyValueEditor } from "../ui/list-editor.tsx";
import { Switch } from "../ui/switch.tsx";
import type { ActionProps } from "./actions/action-form.ts";
import { actionForms, formOf } from "./actions/action-forms.ts";
import { faultIn, placeholder, TemplateField } from "./actions/template-field.tsx";
import { FaultNote } from "./cel-editor.tsx";

export function ActionFields(props: ActionProps): ReactNode {
  const { form, faults } = props;
  const { type, buildsBody, headers, contentType } = form.values;
  const { Fields, Options, hasOptions: hasOwnOptions } = formOf(type);
  const [hasOptions] = useState(Boolean(headers.length || contentType || hasOwnOptions?.(form.values)));
  const bodyHint = (
    <>
      Otherwise it passes byte for byte. <Code>{placeholder("json.id")}</Code> inserts a value, escaped for its place.
    </>
  );
  return (
    <>
      <ChoiceCards label="Action" choices={actionForms} {...form.bind("type")} />
      <Fields {...props} />
      <Field inline label="Build a new body" hint={bodyHint}>
        <Switch {...form.bind("buildsBody")} />
      </Field>
      {buildsBody && (
        <TemplateField
          {...{ form, faults }}
          label="Body template"
          setting="body"
          example={`{"text": "Order ${placeholder("json.id")}"}`}
        />
      )}
      <Disclosure
        summary="Headers and other options"
        open={hasOptions}
        fields={["action.headers", "action.contentType", "action.cloudEvent", "action.reply"]}
      >
        <Field label="Headers" name="action.headers" hint="Each value is a template.">
          <KeyValueEditor noun="header" {...form.bind("headers")} />
          <FaultNote fault={faultIn(faults, "headers")} />
        </Field>
        <Field
          optional
          label="Content type"
          name="action.contentType"
          hint="It decides how values are escaped in a new body."
        >
          <Input
            mono
            placeholder={buildsBody ? "application/json" : "The message's own"}
            {...form.bind("contentType")}
          />
        </Field>
        {Options && <Options {...props} />}
      </Disclosure>
    </>
  );
}
