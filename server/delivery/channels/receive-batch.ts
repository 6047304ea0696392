import type { Catalog } from "../../catalog/catalog.ts";
import { formatAddress } from "../../catalog/names.ts";
import type { Engine } from "../../engine/engine.ts";
import { isIntact } from "../../engine/messages/is-intact.ts";
import { slot } from "../../engine/messages/slot.ts";
import { Refusal } from "../../platform/errors.ts";
import { deriveKey, type Vault } from "../../platform/secrets.ts";
import { admitParcel } from "./admit-parcel.ts";
import { runOf, runSlot } from "./channel-state.ts";
import { type Credential, credentialsOf } from "./credentials.ts";
import type { Channel } from "./find-channels.ts";
import type { Batch, Receipt } from "./parcel.ts";
import { placementOf, placeParcel } from "./place-parcel.ts";
import { Reach } from "./reach.ts";
import { readClaim, recordFarReport } from "./tickets.ts";

/**
 * How many streams the receiver remembers. It is counted for each credential, so that no sender can make it forget
 * another's place.
 */
const STREAMS_PER_CREDENTIAL = 32;
/** So that a receipt stays within the 16 KiB that a sender reads. */
const MOST_UNACKNOWLEDGED = 500;
/** A sender that waits asks again every few seconds. One that is this late at the end of its wait has not been waiting. */
const ABANDONED_MS = 300_000;

/** Since when a queue has refused puts, and when a message for it was last given up. */
type Refusing = Record<string, { since: number; gaveUpAt?: number }>;

interface Position {
  stream: string;
  credential: string;
  last: number;
  refusing: Refusing;
}

/**
 * How far the receiver has come in each sender's stream, the latest first. It outlasts the channel's deletion and its
 * credentials, since a batch may still be in doubt.
 */
const positionsSlot = slot<Position[]>("positions");

export function unknownCredential(): Refusal {
  return new Refusal(
    "unauthenticated",
    "The channel credential is unknown or revoked. Pair the sender with a new one.",
  );
}

/** `digest` is that of the credential that came with a batch from another tenant. */
export function admitSender(
  vault: Vault,
  catalog: Catalog,
  id: number,
  digest: string | undefined,
): { receiver: Channel; credential?: Credential } {
  const receiver = catalog.byId("channel", id);
  const credential = receiver && credentialsOf(vault, receiver).find((it) => it.digest === digest);
  if (digest !== undefined && !credential) throw unknownCredential();
  if (!receiver || receiver.deleted || receiver.settings.type !== "receiver")
    throw new Refusal("not_found", "The receiver has been deleted.");
  if (catalog.tenant.suspended) throw new Refusal("tenant_suspended", "The receiver's tenant is suspended.");
  return { receiver, credential };
}

/** Without the queues that no message has come for lately, whose next refusal begins a new wait. */
function stillRefusing(refusing: Refusing, now: number, waitMs: number): Refusing {
  const recent = Object.entries(refusing).filter(
    ([, { since, gaveUpAt = since + ABANDONED_MS }]) => now - gaveUpAt <= waitMs,
  );
  return Object.fromEntries(recent);
}

/**
 * Whether to hold the channel up for a queue that is full or inhibited. Once `waitMs` has passed, further messages for
 * that queue are dead-lettered without another wait.
 */
function waitsFor(refusing: Refusing, address: string, now: number, waitMs: number): boolean {
  const since = refusing[address]?.since ?? now;
  const waits = now - since < waitMs;
  refusing[address] = waits ? { since } : { since, gaveUpAt: now };
  return waits;
}

/** Places the parcels that are new, and commits the last one's number with them. So a repeat changes nothing. */
export function receiveBatch(
  { committer, vault, config }: Engine,
  { tenantId, id }: { tenantId: number; id: number },
  { stream, fromManager, parcels }: Batch,
  digest?: string,
): Promise<Receipt> {
  const foreign = digest !== undefined;
  const reports = parcels.filter(({ message }) => foreign && message.properties.class === "report");
  const claims = new Map(reports.map((parcel) => [parcel, readClaim(vault, tenantId, parcel.message)]));
  const identity = deriveKey(config.keyring.first, `receiver ${id}`).toString("base64url");

  return committer.commit({
    tenantId,
    queueId: id,
    weight: parcels.length || 1,
    bytes: foreign ? parcels.reduce((sum, { message }) => sum + message.body.length, 0) : 0,
    refusable: foreign,
    apply(ledger) {
      const catalog = ledger.catalog(tenantId);
      const { receiver, credential } = admitSender(vault, catalog, id, digest);
      const { name, manager, settings } = receiver;
      const state = ledger.state(receiver);
      const run = runOf(state, receiver);
      if (run.mode === "stopped") throw new Refusal("conflict", `The receiver "${name}" on "${manager}" is stopped.`);

      const waitMs = settings.fullQueueWait * 1000;
      const positions = positionsSlot.get(state) ?? [];
      const before = positions.find((position) => position.stream === stream);
      const position = {
        stream,
        credential: credential?.id ?? "",
        last: before?.last ?? 0,
        refusing: stillRefusing(before?.refusing ?? {}, ledger.now, waitMs),
      };
      const reach = credential && new Reach(catalog, manager, credential.queues);
      const from = { manager: fromManager, foreign };
      const unacknowledged: number[] = [];
      let [placed, busy]: [number, string | undefined] = [0, undefined];
      for (const given of parcels) {
        if (given.number <= position.last) continue;
        // Within a tenant the message is shared, so one that was erased on its way goes no further.
        if (!foreign && !isIntact(ledger, { tenantId, queueId: id }, given.message.id)) {
          position.last = given.number;
          continue;
        }
        const claim = claims.get(given);
        const parcel = reach ? admitParcel(ledger, receiver, reach, given, claim) : given;
        const placement = placementOf(ledger, receiver, fromManager, parcel);
        const address = formatAddress(parcel.destination);
        if (placement.kind === "route") delete position.refusing[address];
        else if (placement.passing && waitsFor(position.refusing, address, ledger.now, waitMs)) {
          busy = placement.detail;
          break;
        }
        placeParcel(ledger, receiver, from, parcel, placement);
        if (claim && !parcel.fault) recordFarReport(ledger, { tenantId, queueId: id }, parcel.message.id, claim);
        if (parcel.unlistedReplyTo && unacknowledged.length < MOST_UNACKNOWLEDGED) unacknowledged.push(parcel.number);
        position.last = parcel.number;
        placed++;
      }

      if (position.last > (before?.last ?? 0) || busy) {
        const others = positions.filter((other) => other !== before);
        const own = others.filter((other) => foreign && other.credential === position.credential);
        const forgotten = own.slice(STREAMS_PER_CREDENTIAL - 1);
        positionsSlot.set(ledger, state, [position, ...others.filter((other) => !forgotten.includes(other))]);
        const since = run.mode === "running" ? run.since : ledger.now;
        const progress = { peer: fromManager, transferredAt: ledger.now, messages: run.messages + placed };
        runSlot.set(ledger, state, { ...run, ...progress, mode: "running", since });
      }
      return { receiver: identity, manager, last: position.last, busy, unacknowledged };
    },
  });
}
