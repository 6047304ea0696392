import { z } from "zod";
import { Deleted } from "../../catalog/listing.ts";
import { ById } from "../../identity/accounts/credentials.ts";
import { createAccessKey, createToken } from "../../identity/tenants/create-token.ts";
import { describeTokens, TokenView } from "../../identity/tenants/describe-tokens.ts";
import { Grant } from "../../identity/tenants/grants.ts";
import { revokeToken, tokensSeenBy } from "../../identity/tenants/revoke-token.ts";
import { Time } from "../../platform/clock.ts";
import { permitted, permittedSomewhere, router } from "../api/procedures.ts";

const NewToken = z.strictObject({
  name: z
    .string()
    .trim()
    .min(1)
    .max(128)
    .regex(/^[^\p{Cc}\p{Cs}]*$/u, "must be one line of text"),
  grants: z.array(Grant).min(1).max(100).optional(),
  expiresInDays: z.int().min(1).max(3650).nullable().default(null),
});

/** A token that could make another would outlive its own expiry and revocation. So this is for people only. */
const forDevelopers = (summary: string): ReturnType<typeof permitted> =>
  permitted("manage", undefined, summary).use(async ({ ctx, next }) => {
    await ctx.person();
    return next();
  });

export const tokensRouter = router({
  list: forDevelopers("List API tokens")
    .input(z.strictObject({}))
    .output(z.object({ tokens: z.array(TokenView) }))
    .query(async ({ ctx }) => ({ tokens: await describeTokens(ctx.services.prisma, tokensSeenBy(ctx.scope)) })),

  create: permittedSomewhere("delegate", "POST /v1/tokens", "Make an API token, which is shown only in this answer", {
    status: 201,
  })
    .input(NewToken)
    .output(z.object({ id: z.string(), token: z.string(), expiresAt: Time.nullable() }))
    .mutation(({ ctx: { services, scope }, input: { expiresInDays, ...wanted } }) => {
      const expiresAt = expiresInDays ? new Date(services.clock.now() + expiresInDays * 86_400_000) : null;
      return createToken(services, scope, { ...wanted, expiresAt });
    }),

  createKey: permittedSomewhere("delegate", "POST /v1/access-keys", "Make an access key", { status: 201 })
    .input(NewToken)
    .output(
      z.object({ id: z.string(), accessKeyId: z.string(), secretAccessKey: z.string(), expiresAt: Time.nullable() }),
    )
    .mutation(({ ctx: { services, scope }, input: { expiresInDays, ...wanted } }) => {
      const expiresAt = expiresInDays ? new Date(services.clock.now() + expiresInDays * 86_400_000) : null;
      return createAccessKey(services, scope, { ...wanted, expiresAt });
    }),

  revoke: forDevelopers("Revoke an API token")
    .input(ById)
    .output(Deleted)
    .mutation(async ({ ctx, input }) => {
      await revokeToken(ctx.services, ctx.scope, input.id);
      return { deleted: true };
    }),
});
