import type { z } from "zod";
import type { Draft } from "../../catalog/draft.ts";
import type { Entry } from "../../catalog/kinds.ts";
import { requireReference } from "../../catalog/missing.ts";
import { parseAddress, text } from "../../catalog/names.ts";
import { ManagerRef } from "../../catalog/refs.ts";
import { SourceSettings } from "../../catalog/settings/source.ts";
import { invalidField } from "../../platform/errors.ts";
import type { Vault } from "../../platform/secrets.ts";

export const SourceInput = SourceSettings.extend({
  ...ManagerRef.shape,
  // Optional, because a provider may give its secret only once it has the URL.
  secret: text(1024)
    .trim()
    .min(1)
    .optional()
    .describe("The provider's signing secret. Left out, the source keeps the one it has."),
});
export type SourceInput = z.infer<typeof SourceInput>;

const STANDARD_SECRET = /^(whsec_)?[A-Za-z0-9+/]{16,}={0,2}$/;

export function sourceSecret(vault: Vault, source: Entry<"source"> | undefined): string | undefined {
  return source?.sealed ? vault.open<string>(source.sealed) : undefined;
}

export function defineSource(draft: Draft, { name, manager, secret: given, ...settings }: SourceInput): void {
  draft.scope.require("manage");
  const queue = parseAddress(settings.queue, manager);
  draft.scope.require("send", queue);
  if (queue.manager === manager) requireReference(draft, "queue", queue, "queue");
  const kept = sourceSecret(draft.vault, draft.find("source", name, manager));
  const secret = given ?? kept;
  if (settings.provider === "standard-webhooks" && secret !== undefined && !STANDARD_SECRET.test(secret)) {
    throw invalidField("secret", "must be whsec_ followed by the key in base64");
  }
  // Sealing gives new bytes each time, which would count as a change.
  draft.put("source", { name, manager }, settings, secret === kept ? undefined : draft.vault.seal(secret));
}

export function deleteSource(draft: Draft, ref: ManagerRef): void {
  draft.scope.require("manage");
  draft.remove("source", ref);
}
