import type { ActionForm, SavedAction } from "./action-form.ts";
import { type CommandValues, command } from "./command.tsx";
import { type ForwardValues, forward } from "./forward.tsx";
import { type WebhookValues, webhook } from "./webhook.tsx";

/** The fields of every type of action, so that trying another type loses nothing. */
export type ActionValues = WebhookValues & ForwardValues & CommandValues;

export const actionForms = { webhook, forward, command } satisfies Record<SavedAction["type"], unknown>;

/** For code that has an action or values of whichever type it names. */
export function formOf(type: SavedAction["type"]): ActionForm<SavedAction["type"], ActionValues> {
  return actionForms[type] as ActionForm<SavedAction["type"], ActionValues>;
}

export const blankAction: ActionValues = Object.assign({}, ...Object.values(actionForms).map(({ blank }) => blank));
