import { z } from "zod";
import { Deleted, flatten, ManagerListInput, Named, NextCursor, pageOf } from "../../catalog/listing.ts";
import { ManagerRef } from "../../catalog/refs.ts";
import { ChannelSettings } from "../../catalog/settings/channel.ts";
import { ChannelStatus, channelStatuses } from "../../delivery/channels/channel-status.ts";
import {
  Ping,
  pingChannel,
  reconnectChannel,
  startChannel,
  stopChannel,
} from "../../delivery/channels/control-channel.ts";
import {
  CredentialInput,
  credentialsOf,
  issueCredential,
  type Pairing,
  PairingInput,
  pairingOf,
  revokeCredential,
  setPairing,
} from "../../delivery/channels/credentials.ts";
import { ChannelInput, defineChannel } from "../../delivery/channels/define-channel.ts";
import type { Channel } from "../../delivery/channels/find-channels.ts";
import type { Caller } from "../../engine/caller.ts";
import { Time } from "../../platform/clock.ts";
import { applyPatch, patchOf } from "../api/patch.ts";
import { permitted, router } from "../api/procedures.ts";
import { type Changer, change, remove, save, savedOf } from "../api/save.ts";
import { versioned } from "../api/versioned.ts";
import { changeProcedures } from "./changes.ts";
import { deletions } from "./deletions.ts";

const CredentialView = z.object({
  id: z.string(),
  queues: z.array(z.string()),
  description: z.string(),
  createdAt: Time,
});

const ChannelView = z.object({
  ...Named.shape,
  manager: z.string(),
  ...ChannelSettings.shape,
  ...ChannelStatus.shape,
  url: z.string().nullable().describe("Of a sender that is paired with another tenant or installation."),
  credentials: z.array(CredentialView).describe("Those that a receiver has issued."),
});
type ChannelView = z.infer<typeof ChannelView>;

async function viewsOf({ services, catalog }: Caller, channels: Channel[]): Promise<ChannelView[]> {
  return (await channelStatuses(services, catalog, channels)).map(({ channel, status }) => ({
    ...flatten(channel),
    ...status,
    url: pairingOf(services.vault, channel)?.url ?? null,
    credentials: credentialsOf(services.vault, channel),
  }));
}

async function channelView(caller: Caller, channel: Channel): Promise<ChannelView> {
  return (await viewsOf(caller, [channel]))[0] as ChannelView;
}

function viewOf(caller: Caller, ref: ManagerRef): Promise<ChannelView> {
  return channelView(caller, caller.catalog.get("channel", ref));
}

async function paired(caller: Changer, ref: ManagerRef, pairing: Pairing | null): Promise<ChannelView> {
  await change(caller, (draft) => setPairing(draft, ref, pairing));
  await reconnectChannel(caller.services, caller.scope, ref);
  return viewOf(caller, ref);
}

export const channelsRouter = router({
  list: permitted("peek", "GET /v1/channels", "List channels with their states")
    .input(ManagerListInput)
    .output(z.object({ channels: z.array(ChannelView), nextCursor: NextCursor }))
    .query(async ({ ctx, input }) => {
      const { items, nextCursor } = pageOf(ctx.catalog, "channel", input);
      return { channels: await viewsOf(ctx, items), nextCursor };
    }),

  get: permitted("peek", "GET /v1/channels/:name", "Show a channel's settings and state")
    .input(ManagerRef)
    .output(ChannelView)
    .query(({ ctx, input }) => viewOf(ctx, input)),

  put: versioned(
    "channel",
    permitted("manage", "PUT /v1/channels/:name", "Create or replace a channel, keeping its pairing or credentials"),
  )
    .input(ChannelInput)
    .output(savedOf(ChannelView))
    .mutation(({ ctx, input }) => save(ctx, channelView, (draft) => defineChannel(draft, input))),

  patch: versioned("channel", permitted("manage", "PATCH /v1/channels/:name", "Change some of a channel's settings"))
    .input(patchOf(ChannelInput))
    .output(savedOf(ChannelView))
    .mutation(({ ctx, input }) =>
      save(ctx, channelView, (draft) =>
        defineChannel(draft, applyPatch(ChannelInput, draft.get("channel", input).settings, input)),
      ),
    ),

  delete: deletions.channel,

  ...changeProcedures("channel"),

  start: permitted("manage", "POST /v1/channels/:name/start", "Start a channel, with all its retries")
    .input(
      ManagerRef.extend({
        resend: z
          .boolean()
          .optional()
          .describe("Send a batch in doubt to a new receiver, though the old one may have it."),
        since: z.iso
          .datetime()
          .optional()
          .describe("The channel's `since` as you read it. A later stop is then not undone."),
      }),
    )
    .output(ChannelView)
    .mutation(({ ctx, input }) => startChannel(ctx.services, ctx.scope, input).then(() => viewOf(ctx, input))),

  stop: permitted("manage", "POST /v1/channels/:name/stop", "Stop a channel until it is started")
    .input(ManagerRef)
    .output(ChannelView)
    .mutation(({ ctx, input }) => stopChannel(ctx.services, ctx.scope, input).then(() => viewOf(ctx, input))),

  ping: permitted("manage", "POST /v1/channels/:name/ping", "Check that a sender reaches its receiver")
    .input(ManagerRef)
    .output(Ping)
    .mutation(({ ctx, input }) => pingChannel(ctx.services, ctx.scope, input)),

  pair: versioned(
    "channel",
    permitted("manage", "POST /v1/channels/:name/pair", "Pair a sender with a receiver in another tenant"),
  )
    .input(PairingInput)
    .output(ChannelView)
    .mutation(({ ctx, input }) => paired(ctx, input, input)),

  unpair: versioned(
    "channel",
    permitted("manage", "DELETE /v1/channels/:name/pair", "Make a sender forget its URL and credential"),
  )
    .input(ManagerRef)
    .output(ChannelView)
    .mutation(({ ctx, input }) => paired(ctx, input, null)),

  issueCredential: versioned(
    "channel",
    permitted("manage", "POST /v1/channels/:name/credentials", "Issue a credential for a receiver", {
      status: 201,
    }),
  )
    .input(CredentialInput)
    .output(CredentialView.extend({ credential: z.string().describe("Shown only this once.") }))
    .mutation(({ ctx, input }) =>
      change(ctx, (draft) => issueCredential(draft, ctx.catalog.get("channel", input), input)),
    ),

  revokeCredential: versioned(
    "channel",
    permitted("manage", "DELETE /v1/channels/:name/credentials/:id", "Revoke a receiver's credential"),
  )
    .input(ManagerRef.extend({ id: z.string().max(64) }))
    .output(Deleted)
    .mutation(({ ctx, input }) => remove(ctx, (draft) => revokeCredential(draft, input, input.id))),
});
