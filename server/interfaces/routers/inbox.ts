import { z } from "zod";
import { TenantRef } from "../../catalog/refs.ts";
import { clearInbox, InboxRequest, inboxRequests } from "../../delivery/inbox/inbox-requests.ts";
import { INBOX_HOST } from "../../delivery/webhooks/answer-in-inbox.ts";
import { recordDone } from "../../identity/tenants/audit.ts";
import { permitted, router } from "../api/procedures.ts";

const Failures = z.strictObject({
  failFirst: z.int().min(0).max(1_000_000).default(0).describe("Answer the first calls with 503."),
  failShare: z.number().min(0).max(1).default(0).describe("Answer this share of the others with 503."),
});

function inboxUrl(failures: z.infer<typeof Failures>): string {
  const url = new URL(`https://${INBOX_HOST}`);
  for (const [name, value] of Object.entries(failures)) if (value > 0) url.searchParams.set(name, String(value));
  return url.href;
}

export const inboxRouter = router({
  url: permitted("peek", "GET /v1/inbox-url", "Give a URL that makes an endpoint a test inbox")
    .input(Failures)
    .output(z.object({ url: z.string() }))
    .query(({ input }) => ({ url: inboxUrl(input) })),

  requests: permitted("peek", "GET /v1/endpoints/:name/inbox", "List the last 50 requests that a test inbox took")
    .input(TenantRef)
    .output(z.object({ isInbox: z.boolean(), requests: z.array(InboxRequest) }))
    .query(async ({ ctx, input }) => {
      const endpoint = ctx.catalog.get("endpoint", input);
      const isInbox = URL.parse(endpoint.settings.url)?.hostname === INBOX_HOST;
      return { isInbox, requests: await inboxRequests(ctx.services, endpoint) };
    }),

  clear: permitted("manage", "DELETE /v1/endpoints/:name/inbox", "Empty a test inbox, and count its calls afresh")
    .input(TenantRef)
    .output(z.object({ cleared: z.literal(true) }))
    .mutation(async ({ ctx, input }) => {
      await clearInbox(ctx.services, ctx.catalog.get("endpoint", input));
      await recordDone(ctx, "endpoint.inboxCleared", [input.name]);
      return { cleared: true };
    }),
});
