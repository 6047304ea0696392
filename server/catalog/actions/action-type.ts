import { z } from "zod";
import { HeaderName, text } from "../names.ts";
import type { Role } from "../references.ts";
import type { BatchSettings } from "../settings/batch.ts";
import type { RetryPolicy } from "../settings/retry-policy.ts";

/** An object that an action names, and the path of that setting within the action. */
export interface Named {
  name: string;
  field: string;
}

/** A call to an endpoint, with that endpoint's signing, limits and retries. */
export interface Call {
  kind: "call";
  endpoint: Named;
  /** Its response is put on the message's `replyTo` queue. */
  reply?: boolean;
  cloudEvent?: "binary" | "structured";
  /** Many messages share one call. */
  batch?: BatchSettings;
}

/** Puts, made in the commit that settles the pass. */
export interface Puts {
  kind: "puts";
  /** Each may be QUEUE@MANAGER. */
  queues: Named[];
  role: Role;
  /** The message is one for a monitor, and the action is done when this program has exited. */
  command?: { program: string; timeoutSeconds: number; retry: RetryPolicy };
}

/** A template, and what of the outgoing message or call it builds. */
export interface TemplateSetting {
  builds: "body" | "path" | "label" | "argument" | { header: string };
  source: string;
  field: string;
}

/**
 * All that the rest of Signalbox knows of an action. Checks, permissions, dry runs, the map, retries, transactions,
 * loop limits and the timeline follow from it.
 */
export interface Meaning {
  effect: Call | Puts;
  templates: TemplateSetting[];
  /** Of what is sent, if it is not the message's own. */
  contentType?: string;
}

export const Template = text(65_536);

/** With none of these, the message passes unchanged. */
export const ContentSettings = z.strictObject({
  body: Template.optional(),
  /** Of the built body; it decides how values are escaped. The default is application/json. */
  contentType: z
    .string()
    .regex(/^[\x20-\x7e]{1,255}$/, "must be a content type")
    .optional(),
  headers: z.record(HeaderName, Template).optional(),
});

/** For a setting that has the name of what it builds. */
export function templateFor(builds: "body" | "path" | "label", source: string | undefined): TemplateSetting[] {
  return source === undefined ? [] : [{ builds, source, field: builds }];
}

/** What `ContentSettings` mean, with the type's own templates. */
export function contentOf(
  { body, contentType, headers = {} }: z.infer<typeof ContentSettings>,
  own: TemplateSetting[],
): Omit<Meaning, "effect"> {
  const ofHeaders = Object.entries(headers).map(([name, source]) => ({
    builds: { header: name.toLowerCase() },
    source,
    field: `headers.${name}`,
  }));
  return { contentType, templates: [...templateFor("body", body), ...own, ...ofHeaders] };
}
