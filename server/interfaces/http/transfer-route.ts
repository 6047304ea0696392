import type { FastifyInstance, FastifyRequest } from "fastify";
import { receiverNamedBy } from "../../delivery/channels/credentials.ts";
import type { Channel } from "../../delivery/channels/find-channels.ts";
import { admitSender, receiveBatch, unknownCredential } from "../../delivery/channels/receive-batch.ts";
import { decodeBatch, TRANSFER_PATH } from "../../delivery/channels/wire-format.ts";
import type { Engine } from "../../engine/engine.ts";
import { Refusal } from "../../platform/errors.ts";
import { digestOf } from "../../platform/secrets.ts";
import { bytesOf } from "./read-body.ts";

interface Sender {
  receiver: Channel;
  digest: string;
}

async function authenticate({ catalogs, vault }: Engine, request: FastifyRequest): Promise<Sender> {
  const secret = request.headers.authorization?.replace(/^bearer +/i, "") ?? "";
  const named = receiverNamedBy(secret);
  if (!named) throw unknownCredential();
  const catalog = await catalogs.fresh(named.tenantId).catch((error: unknown) => {
    throw error instanceof Refusal ? unknownCredential() : error;
  });
  const digest = digestOf(secret);
  return { receiver: admitSender(vault, catalog, named.id, digest).receiver, digest };
}

/** The receiving end of channels from other tenants. */
export function addTransferRoute(http: FastifyInstance, engine: Engine): void {
  if (engine.config.role === "worker") return;
  const senders = new WeakMap<FastifyRequest, Sender>();
  http.post(TRANSFER_PATH, {
    config: { shareOf: async (request) => `channels of ${(senders.get(request) as Sender).receiver.tenantId}` },
    // Before the body is read, so that a stranger cannot make the server hold one.
    onRequest: async (request) => void senders.set(request, await authenticate(engine, request)),
    handler(request) {
      const { receiver, digest } = senders.get(request) as Sender;
      const bytes = bytesOf(request);
      const batch = decodeBatch(bytes, receiver, engine.clock.now());
      if (batch.parcels.length > 0) engine.allowance.spend(receiver.tenantId, batch.parcels.length, bytes.length);
      return receiveBatch(engine, receiver, batch, digest);
    },
  });
}
