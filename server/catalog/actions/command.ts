import { z } from "zod";
import { Name, text } from "../names.ts";
import { RetryPolicy } from "../settings/retry-policy.ts";
import { ContentSettings, contentOf, type Meaning, Template } from "./action-type.ts";

export const CommandAction = z.strictObject({
  type: z.literal("command"),
  initiationQueue: Name,
  program: text(1024).min(1),
  args: z.array(Template).max(100).default([]),
  timeoutSeconds: z.number().min(0.1).max(86_400).default(300),
  retry: RetryPolicy.prefault({}),
  ...ContentSettings.shape,
});

export function command(action: z.infer<typeof CommandAction>): Meaning {
  const { initiationQueue, program, timeoutSeconds, retry } = action;
  const queues = [{ name: initiationQueue, field: "initiationQueue" }];
  const args = action.args.map((source, at) => ({ builds: "argument" as const, source, field: `args.${at}` }));
  return {
    effect: { kind: "puts", queues, role: "commands", command: { program, timeoutSeconds, retry } },
    ...contentOf(action, args),
  };
}
