import { z } from "zod";
import { Deleted, NextCursor } from "../../catalog/listing.ts";
import { ById } from "../../identity/accounts/credentials.ts";
import { createAccessKey, createToken, type NewToken } from "../../identity/tenants/create-token.ts";
import { listTokens, TokenPage, TokenView } from "../../identity/tenants/describe-tokens.ts";
import { Grant } from "../../identity/tenants/grants.ts";
import { Dependents, dependentsOf, revokeToken } from "../../identity/tenants/revoke-token.ts";
import { type Clock, Time } from "../../platform/clock.ts";
import { permittedSomewhere, router } from "../api/procedures.ts";

const TokenInput = z.strictObject({
  name: z
    .string()
    .trim()
    .min(1)
    .max(128)
    .regex(/^[^\p{Cc}\p{Cs}]*$/u, "must be one line of text"),
  grants: z.array(Grant).min(1).max(100).optional().describe("No more than the calling token's. By default, the same."),
  expiresInDays: z
    .int()
    .min(1)
    .max(3650)
    .nullable()
    .default(null)
    .describe("It ends sooner if the calling token does."),
});

const Made = z.object({ id: z.string(), expiresAt: Time.nullable() });
const CREATED = { status: 201 };

function wanted(clock: Clock, { expiresInDays, ...rest }: z.infer<typeof TokenInput>): NewToken {
  return { ...rest, expiresAt: expiresInDays ? new Date(clock.now() + expiresInDays * 86_400_000) : null };
}

export const tokensRouter = router({
  list: permittedSomewhere("delegate", "GET /v1/tokens", "List the tokens that this one made, and that those made")
    .input(TokenPage)
    .output(z.object({ tokens: z.array(TokenView), nextCursor: NextCursor }))
    .query(async ({ ctx, input }) => {
      const { items, nextCursor } = await listTokens(ctx.services, ctx.scope, "token", input);
      return { tokens: items, nextCursor };
    }),

  create: permittedSomewhere("delegate", "POST /v1/tokens", "Make an API token, which is shown only now", CREATED)
    .input(TokenInput)
    .output(Made.extend({ token: z.string() }))
    .mutation(({ ctx: { services, scope }, input }) => createToken(services, scope, wanted(services.clock, input))),

  dependents: permittedSomewhere("delegate", "GET /v1/tokens/:id/dependents", "Say what would end with a token")
    .input(ById)
    .output(Dependents)
    .query(({ ctx, input }) => dependentsOf(ctx.services, ctx.scope, input.id)),

  revoke: permittedSomewhere("delegate", "DELETE /v1/tokens/:id", "Revoke an API token, and all that it made")
    .input(ById)
    .output(Deleted.extend({ alsoEnded: Dependents }))
    .mutation(async ({ ctx, input }) => ({
      deleted: true,
      alsoEnded: await revokeToken(ctx.services, ctx.scope, input.id),
    })),
});

export const accessKeysRouter = router({
  list: permittedSomewhere("delegate", "GET /v1/access-keys", "List the access keys that end with this token")
    .input(TokenPage)
    .output(z.object({ accessKeys: z.array(TokenView), nextCursor: NextCursor }))
    .query(async ({ ctx, input }) => {
      const { items, nextCursor } = await listTokens(ctx.services, ctx.scope, "accessKey", input);
      return { accessKeys: items, nextCursor };
    }),

  create: permittedSomewhere(
    "delegate",
    "POST /v1/access-keys",
    "Make a key for SQS, whose secret is shown only now",
    CREATED,
  )
    .input(TokenInput)
    .output(Made.extend({ accessKeyId: z.string(), secretAccessKey: z.string() }))
    .mutation(({ ctx: { services, scope }, input }) => createAccessKey(services, scope, wanted(services.clock, input))),

  revoke: permittedSomewhere("delegate", "DELETE /v1/access-keys/:id", "Revoke an access key")
    .input(ById)
    .output(Deleted)
    .mutation(async ({ ctx, input }) => {
      await revokeToken(ctx.services, ctx.scope, input.id, "accessKey");
      return { deleted: true };
    }),
});
