import { z } from "zod";
import { ManagerRef } from "../../catalog/refs.ts";
import { Role } from "../../identity/tenants/grants.ts";
import { Scope } from "../../identity/tenants/scope.ts";
import { Refusal } from "../../platform/errors.ts";
import type { RoomForAnswer } from "../caller.ts";
import type { Ledger } from "../commit/ledger.ts";
import { planOf } from "../commit/plan.ts";
import type { Engine } from "../engine.ts";
import { type Delivery, READERS } from "../messages/delivery.ts";
import type { Message } from "../messages/message.ts";
import type { MessageLoader } from "../messages/message-loader.ts";
import { MessageView, messageView } from "../messages/message-view.ts";
import { guessQueueId, openQueue } from "../messages/open-queue.ts";
import { giveBackUnseen, type Leased, type LeaseTerms, leaseMessages, type Reader } from "./lease-messages.ts";
import { receiptOf } from "./receipt.ts";
import { leaseRepeatably } from "./repeat-receive.ts";
import { settleLeases } from "./settle-leases.ts";
import type { Waiter, Waiters } from "./waiters.ts";

export const LeaseSeconds = z
  .number()
  .min(0.1)
  .max(12 * 3600)
  .default(30);

export const ReceiveInput = ManagerRef.extend({
  max: z.int().min(1).max(1000).default(1),
  waitSeconds: z.number().min(0).max(60).default(0),
  leaseSeconds: LeaseSeconds,
});
type Receive = z.infer<typeof ReceiveInput> & LeaseTerms & Pick<Reader, "address">;

export const ReceivedMessage = MessageView.extend({ receipt: z.string() });
export type ReceivedMessage = z.infer<typeof ReceivedMessage>;

export interface Received {
  delivery: Delivery;
  message: Message;
}

type Host = Engine & { waiters: Waiters; loader: MessageLoader };

function look(ledger: Ledger, scope: Scope, input: Receive, first: boolean): Leased & { queueId: number } {
  const { queue, via } = openQueue(ledger.catalog(scope.tenantId), scope, input, "receive");
  const inhibited = [...via, queue].find(({ settings }) => !settings.receiveEnabled);
  if (inhibited) throw new Refusal("receive_inhibited", `Receives from "${inhibited.name}" are inhibited.`);
  if (queue.settings.type === "transmission") {
    throw new Refusal(
      "receive_inhibited",
      `"${queue.name}" is a transmission queue, and only its channel takes from it.`,
    );
  }
  if (queue.settings.type === "topic")
    throw new Refusal(
      "receive_inhibited",
      `"${queue.name}" is a topic. Subscribe a queue to it, and receive from that.`,
    );
  // This commit has taken in puts that may have been answered before the receive began. The receive looks again in a
  // later commit, which sees them in their proper order.
  if (first && planOf(ledger).open(queue.tenantId, queue.id).arrivalsTaken.length > 0)
    return { deliveries: [], more: true, queueId: queue.id };
  const reader = { by: scope.actor.name, address: input.address };
  const { receiveKey } = input;
  const leased = receiveKey
    ? leaseRepeatably(ledger, queue, { ...input, receiveKey }, reader)
    : leaseMessages(ledger, queue, input, reader);
  return { ...leased, queueId: queue.id };
}

/**
 * Checks a member's role again, since they can be removed or demoted while a receive waits. Either change advances the
 * settings version, so the scope is valid for as long as `version` is current.
 */
async function confirmMember(host: Host, { tenantId, actor }: Scope): Promise<{ scope: Scope; version: number }> {
  const { version } = await host.catalogs.fresh(tenantId);
  const member = await host.prisma.membership.findUnique({
    where: { tenantId_userId: { tenantId, userId: actor.id } },
  });
  if (!member) throw new Refusal("forbidden", "You are no longer a member of this tenant.");
  return { scope: Scope.ofMember(tenantId, { id: actor.id, email: actor.name }, Role.parse(member.role)), version };
}

/** Leases up to `max` messages, waiting for the first if need be. `gone` says that the caller has hung up. */
export async function receiveDeliveries(
  host: Host,
  scope: Scope,
  input: Receive,
  gone?: AbortSignal,
  roomForAnswer?: RoomForAnswer,
): Promise<Received[]> {
  const { committer, catalogs, clock, waiters, stopping } = host;
  const { tenantId } = scope;
  const waiter: Waiter = { tenantId, until: clock.now() + input.waitSeconds * 1000, max: input.max };
  let queueId = guessQueueId(catalogs.cached(tenantId), input);
  try {
    for (let first = true; ; first = false) {
      waiters.join(queueId, waiter);
      const member = scope.actor.type === "user" ? await confirmMember(host, scope) : undefined;
      const last = clock.now() >= waiter.until || stopping.aborted;
      const found = await committer.commit({
        tenantId,
        queueId,
        weight: Math.min(input.max, committer.lastSeen(queueId)?.ready[READERS] || 1),
        apply(ledger) {
          if (member && ledger.catalog(tenantId).version > member.version)
            return { deliveries: [], more: true, queueId, ends: false };
          const leased = look(ledger, member?.scope ?? scope, gone?.aborted ? { ...input, max: 0 } : input, first);
          const ends = leased.deliveries.length > 0 || gone?.aborted || (last && !leased.more);
          waiters.declare(ledger, { tenantId, id: leased.queueId }, ends ? waiter : undefined);
          // The waiter leaves with the commit. Otherwise one that is planned before this function resumes would still
          // list it.
          if (ends) ledger.afterCommit(() => waiters.leave(queueId, waiter));
          return { ...leased, ends };
        },
      });
      if (found.ends) {
        const bytes = found.deliveries.reduce((sum, { size }) => sum + size, 0);
        await roomForAnswer?.(bytes, () => {
          const receipts = found.deliveries.map(receiptOf);
          // Should this fail, the leases end by themselves.
          return settleLeases(host, scope, { ...input, receipts }, giveBackUnseen).catch(() => undefined);
        });
        const messages = await Promise.all(found.deliveries.map((delivery) => host.loader.load(delivery)));
        return found.deliveries.flatMap((delivery, index) => {
          const message = messages[index];
          return message ? { delivery, message } : [];
        });
      }
      if (found.queueId !== queueId) {
        waiters.withdraw(queueId, waiter);
        queueId = found.queueId;
      } else if (!found.more) await waiters.wait(queueId, waiter, gone);
    }
  } finally {
    waiters.withdraw(queueId, waiter);
  }
}

/** `receiveDeliveries`, with the messages in the form that the API shows. */
export async function receiveMessages(...asked: Parameters<typeof receiveDeliveries>): Promise<ReceivedMessage[]> {
  const [{ catalogs }, { tenantId }] = asked;
  const received = await receiveDeliveries(...asked);
  const catalog = catalogs.cached(tenantId);
  return received.map(({ delivery, message }) =>
    Object.assign(messageView(catalog, message, delivery), { receipt: receiptOf(delivery) }),
  );
}
