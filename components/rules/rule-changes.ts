import { writeDelays } from "../endpoints/retry-delays.ts";
import type { RuleSettings } from "./rule-values.ts";

export interface Change {
  setting: string;
  removed: string[];
  added: string[];
}

function linesOf({ description, conditions, action, stop }: RuleSettings): Record<string, string[]> {
  const webhook = action.type === "webhook" ? action : undefined;
  const forward = action.type === "forward" ? action : undefined;
  const command = action.type === "command" ? action : undefined;
  const settings = {
    Description: description || undefined,
    Conditions: conditions,
    Action: action.type,
    Endpoint: webhook?.endpoint,
    Path: webhook?.path,
    Reply: webhook?.reply ? "on" : undefined,
    CloudEvent: webhook?.cloudEvent,
    Queues: forward?.queues,
    Label: forward?.label,
    "Initiation queue": command?.initiationQueue,
    Program: command?.program,
    Arguments: command?.args,
    Timeout: command && `${command.timeoutSeconds} s`,
    Retries: command && writeDelays(command.retry.delaysSeconds),
    Body: action.body?.split("\n"),
    "Content type": action.contentType,
    Headers: Object.entries(action.headers ?? {}).map(([name, value]) => `${name}: ${value}`),
    Stop: stop ? "on" : undefined,
  };
  return Object.fromEntries(Object.entries(settings).map(([setting, value = []]) => [setting, [value].flat()]));
}

function sharedStart(old: string[], now: string[]): number {
  const index = old.findIndex((line, at) => line !== now[at]);
  return index < 0 ? old.length : index;
}

/** For each setting that differs, the lines from its first difference to its last. */
export function changesBetween(before: RuleSettings | undefined, after: RuleSettings): Change[] {
  const earlier = before && linesOf(before);
  return Object.entries(linesOf(after)).flatMap(([setting, now]) => {
    const old = earlier?.[setting] ?? [];
    const start = sharedStart(old, now);
    const end = sharedStart(old.slice(start).reverse(), now.slice(start).reverse());
    const [removed, added] = [old.slice(start, old.length - end), now.slice(start, now.length - end)];
    return removed.length + added.length > 0 ? { setting, removed, added } : [];
  });
}
