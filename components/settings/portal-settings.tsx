"use client";

import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useRef } from "react";
import { toast } from "sonner";
import { type Outputs, useTRPC } from "../api/trpc.ts";
import { useAction } from "../api/use-action.ts";
import { brandColours } from "../portal/brand-colours.ts";
import { Brand } from "../portal/layout.tsx";
import { Button } from "../ui/button.tsx";
import { Card } from "../ui/card.tsx";
import { ControlGroup, Field } from "../ui/field.tsx";
import { Form } from "../ui/form.tsx";
import { Input, Textarea } from "../ui/input.tsx";
import { QueryBoundary } from "../ui/query-boundary.tsx";
import { useForm } from "../ui/use-form.ts";

type Settings = Outputs["portalAdmin"]["settings"];

const LARGEST_LOGO = 100 * 1024;

function LogoInput({ value, onChange }: { value: string | null; onChange: (logo: string | null) => void }): ReactNode {
  const input = useRef<HTMLInputElement>(null);
  function read(file: File): void {
    if (file.size > LARGEST_LOGO)
      return void toast.error(`${file.name} is larger than a logo can be, which is 100 KiB.`);
    const reader = new FileReader();
    reader.onload = () => onChange(String(reader.result));
    reader.onerror = () => toast.error(`${file.name} could not be read.`);
    reader.readAsDataURL(file);
  }
  return (
    <ControlGroup className="flex gap-2">
      <input
        ref={input}
        hidden
        type="file"
        accept="image/png,image/jpeg,image/webp,image/svg+xml"
        onChange={({ target }) => {
          if (target.files?.[0]) read(target.files[0]);
          // Otherwise choosing the same file again would fire no change event.
          target.value = "";
        }}
      />
      <Button onClick={() => input.current?.click()}>Choose an image</Button>
      {value && (
        <Button variant="ghost" onClick={() => onChange(null)}>
          Remove the logo
        </Button>
      )}
    </ControlGroup>
  );
}

function SettingsForm({ settings }: { settings: Settings }): ReactNode {
  const save = useAction(useTRPC().portalAdmin.patchSettings.mutationOptions(), { success: "Portal saved" });
  const initial = { ...settings, colour: settings.colour ?? "", frameOrigins: settings.frameOrigins.join("\n") };
  const form = useForm(initial, (_values, { colour, frameOrigins, ...changed }) =>
    save.submit({
      ...changed,
      colour: colour === "" ? null : colour,
      frameOrigins: frameOrigins?.split(/\s+/).filter(Boolean),
    }),
  );
  const colour = /^#[0-9a-f]{6}$/i.test(form.values.colour) ? form.values.colour : undefined;
  return (
    <Form form={form} submitLabel="Save">
      <figure
        aria-label="Preview"
        className="overflow-clip rounded-lg border"
        style={colour ? brandColours(colour) : undefined}
      >
        <div className="h-0.75 bg-accent" style={{ background: colour }} />
        <div className="flex h-13 items-center justify-between gap-4 px-4">
          <Brand {...form.values} />
          <span className="shrink-0 rounded-md bg-accent px-3 py-1.5 font-medium text-on-solid">Add endpoint</span>
        </div>
      </figure>
      <Field label="Name" name="name" optional hint="Your company or product. The tenant's own name is never shown.">
        <Input maxLength={100} {...form.bind("name")} />
      </Field>
      <Field label="Logo" name="logo" optional hint="PNG, JPEG, WebP or SVG, of at most 100 KiB.">
        <LogoInput {...form.bind("logo")} />
      </Field>
      <Field
        label="Colour"
        name="colour"
        optional
        hint="For buttons and links it is made darker or lighter, if text needs that."
      >
        <Input mono placeholder="#3556d4" className="max-w-32" {...form.bind("colour")} />
      </Field>
      <Field
        label="Sites that may frame it"
        name="frameOrigins"
        optional
        hint="One origin on each line. With none, it opens only as a page of its own."
      >
        <Textarea mono rows={3} placeholder="https://app.example.com" {...form.bind("frameOrigins")} />
      </Field>
    </Form>
  );
}

export function PortalSettings(): ReactNode {
  const query = useQuery(useTRPC().portalAdmin.settings.queryOptions({}));
  return (
    <Card
      title="Customer portal"
      description="Where your customers manage their endpoints. Make a link to it on a customer's page."
      className="max-w-3xl"
    >
      <QueryBoundary query={query}>{(settings) => <SettingsForm settings={settings} />}</QueryBoundary>
    </Card>
  );
}
