import { z } from "zod";
import { Action } from "../actions/actions.ts";
import { Description, text } from "../names.ts";

export const RuleSettings = z.strictObject({
  description: Description,
  conditions: z.array(text(65_536)).max(100).default([]),
  action: Action,
  /** When this rule matches, the trigger's later rules are skipped. */
  stop: z.boolean().default(false),
});
export type RuleSettings = z.infer<typeof RuleSettings>;
