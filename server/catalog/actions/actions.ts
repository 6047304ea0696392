import { z } from "zod";
import type { Meaning } from "./action-type.ts";
import { CommandAction, command } from "./command.ts";
import { ForwardAction, forward } from "./forward.ts";
import { WebhookAction, webhook } from "./webhook.ts";

export const Action = z.discriminatedUnion("type", [WebhookAction, ForwardAction, CommandAction]);
export type Action = z.infer<typeof Action>;

const MEANINGS: { [A in Action as A["type"]]: (action: A) => Meaning } = { webhook, forward, command };

export const ActionTypeName = z.enum(Action.options.map(({ shape }) => shape.type.value));

export function meaningOf(action: Action): Meaning {
  return (MEANINGS[action.type] as (action: Action) => Meaning)(action);
}

/** The addresses that the action puts to. */
export function queuesOf(action: Action | undefined): string[] {
  const effect = action && meaningOf(action).effect;
  return effect?.kind === "puts" ? effect.queues.map(({ name }) => name) : [];
}

export function runsProgram(action: Action | undefined): boolean {
  const effect = action && meaningOf(action).effect;
  return effect?.kind === "puts" && effect.command !== undefined;
}
