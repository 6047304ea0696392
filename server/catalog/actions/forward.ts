import { z } from "zod";
import { Address } from "../names.ts";
import { ContentSettings, contentOf, type Meaning, Template, templateFor } from "./action-type.ts";

export const ForwardAction = z.strictObject({
  type: z.literal("forward"),
  queues: z.array(Address).min(1).max(100),
  label: Template.optional(),
  ...ContentSettings.shape,
});

export function forward(action: z.infer<typeof ForwardAction>): Meaning {
  const queues = action.queues.map((name, at) => ({ name, field: `queues.${at}` }));
  return {
    effect: { kind: "puts", queues, role: "forwards" },
    ...contentOf(action, templateFor("label", action.label)),
  };
}
