import { z } from "zod";
import { Description, HeaderName, text } from "../names.ts";
import { RetryPolicy } from "./retry-policy.ts";

/** What is shown of an endpoint's authentication. The password, token or value is among its sealed secrets. */
export const EndpointAuth = z.discriminatedUnion("type", [
  z.strictObject({ type: z.literal("none") }),
  z.strictObject({ type: z.literal("basic"), username: text(256) }),
  z.strictObject({ type: z.literal("bearer") }),
  z.strictObject({ type: z.literal("header"), name: HeaderName }),
]);

export const EndpointSettings = z.strictObject({
  url: z.url({ protocol: /^https?$/, error: "must be an http or https URL" }).max(2048),
  description: Description,
  headers: z.record(HeaderName, text(4096)).default({}),
  auth: EndpointAuth.default({ type: "none" }),
  timeoutSeconds: z.number().min(0.1).max(300).default(30),
  retry: RetryPolicy.prefault({}),
  /** Calls a second, and calls at once, across all queues and processes. */
  rateLimit: z.number().min(0.001).max(1_000_000).nullable().default(null),
  concurrencyLimit: z.int().min(1).max(1000).nullable().default(null),
  paused: z.boolean().default(false),
});
export type EndpointSettings = z.infer<typeof EndpointSettings>;
