import type { z } from "zod";
import type { Draft } from "../../catalog/draft.ts";
import { requireReference } from "../../catalog/missing.ts";
import { ManagerRef } from "../../catalog/refs.ts";
import { ProcessSettings } from "../../catalog/settings/process.ts";
import { requireProgramPath } from "../../catalog/settings/require-program-path.ts";
import { invalidField } from "../../platform/errors.ts";

export const ProcessInput = ProcessSettings.extend(ManagerRef.shape);

export function defineProcess(draft: Draft, { name, manager, ...settings }: z.infer<typeof ProcessInput>): void {
  draft.scope.require("manage");
  if (settings.endpoint && settings.program) {
    throw invalidField("program", "a process is an endpoint or a program. Set one of them to null.");
  }
  if (settings.program) requireProgramPath(settings.program, "program");
  if (settings.endpoint) requireReference(draft, "endpoint", { name: settings.endpoint }, "endpoint");
  draft.put("process", { name, manager }, settings);
}

/** Queues that name it stop firing until it is made again. */
export function deleteProcess(draft: Draft, ref: ManagerRef): void {
  draft.scope.require("manage");
  draft.remove("process", ref);
}
