import type { ComponentType } from "react";
import type { Inputs, Outputs } from "../../api/trpc.ts";
import type { Choice } from "../../ui/choice-cards.tsx";
import type { FormState } from "../../ui/use-form.ts";
import type { Fault, RuleValues } from "../rule-values.ts";

export type SavedAction = Outputs["rules"]["get"]["action"];
export type ActionInput = NonNullable<Inputs["rules"]["check"]["action"]>;

export interface ActionProps {
  form: FormState<RuleValues>;
  faults: Fault[];
  /** Whose queues the pickers offer. */
  manager: string;
}

/** How one type of action is shown and edited. The body, content type and headers are the same for all. */
export interface ActionForm<Type extends SavedAction["type"], Values> extends Choice {
  blank: Values;
  valuesOf(action: Extract<SavedAction, { type: Type }>): Values;
  actionOf(values: Values): Extract<ActionInput, { type: Type }>;
  /** Values for what is not filled in yet, so that the templates can be checked and tried meanwhile. */
  standIns(values: Values): Partial<Values>;
  /** The action in a few words, such as ["Forward to", "audit"]. */
  summary(action: Extract<SavedAction, { type: Type }>): [lead: string, target: string];
  Fields: ComponentType<ActionProps>;
  /** Shown under "Headers and other options", which is open if `hasOptions`. */
  Options?: ComponentType<ActionProps>;
  hasOptions?(values: Values): boolean;
}
