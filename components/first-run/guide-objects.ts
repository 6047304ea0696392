import type { Inputs } from "../api/trpc.ts";

/** The names have a prefix of their own, so that the guide never joins a queue that is in use. */
export const guidePrefix = "guide.";

export const queue = { name: `${guidePrefix}orders` };

export const endpoint = { name: `${guidePrefix}inbox`, retry: { delaysSeconds: [2, 5, 30] } };

export const rule = {
  name: `${guidePrefix}large-order`,
  conditions: ["json.total > 100"],
  action: { type: "webhook", endpoint: endpoint.name },
} satisfies Inputs["rules"]["put"];

export const trigger = { name: `${guidePrefix}on-order`, queue: queue.name, rules: [rule.name] };
