import type { z } from "zod";
import type { Draft } from "../../catalog/draft.ts";
import type { Ref } from "../../catalog/kinds.ts";
import { requireReference } from "../../catalog/missing.ts";
import { TenantRef } from "../../catalog/refs.ts";
import { AlertSettings } from "../../catalog/settings/alert.ts";

export const AlertInput = AlertSettings.extend(TenantRef.shape);

/** With no endpoint and no address, an alert is only shown. */
export function defineAlert(draft: Draft, { name, ...settings }: z.infer<typeof AlertInput>): void {
  draft.scope.require("manage");
  // An alert's notifications can name any queue.
  draft.scope.require("peek");
  if (settings.endpoint) requireReference(draft, "endpoint", { name: settings.endpoint }, "endpoint");
  draft.put("alert", { name }, settings);
}

export function deleteAlert(draft: Draft, ref: Ref): void {
  draft.scope.require("manage");
  draft.remove("alert", ref);
}
