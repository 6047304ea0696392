import type { ErrorCode } from "../../platform/errors.ts";
import { BODY_START_BYTES, type Content, NO_OBJECT, type Refused, TENANT_LIMITS } from "./refused.ts";

/** For one sender between two writes, so that it cannot take all of its tenant's room. */
const SENDER_LIMITS = { requests: 500, wholeBytes: 8 * 2 ** 20, tallies: 500 };

export interface Sample extends Omit<Refused, "content"> {
  id: string;
  at: number;
  content: Content;
}

export interface Count {
  objectId: number;
  code: ErrorCode;
  count: number;
  /** Of the latest. */
  id: string;
  at: number;
  senderId: string;
  cause: string;
}

interface Share {
  requests: number;
  wholeBytes: number;
  tallies: number;
  groups: Set<string>;
}

/** One tenant's refusals since they were last written. */
export class Unsaved {
  readonly samples: Sample[] = [];
  readonly counts = new Map<string, Count>();
  /** About how much memory the samples take. */
  bytes = 0;
  readonly #shares = new Map<string, Share>();

  /** Counts it for the tenant, and for its object if there is room. */
  count(refused: Refused, id: string, at: number): void {
    const { code, cause, sender } = refused;
    for (const objectId of new Set([NO_OBJECT, refused.objectId])) {
      const key = `${objectId} ${code}`;
      const count = this.counts.get(key)?.count ?? 0;
      if (count === 0 && objectId !== NO_OBJECT) {
        if (this.counts.size >= TENANT_LIMITS.tallies) continue;
        if (this.#shareOf(sender.id).tallies++ >= SENDER_LIMITS.tallies) continue;
      }
      this.counts.set(key, { objectId, code, count: count + 1, id, at, senderId: sender.id, cause });
    }
  }

  /**
   * Once a sender has used half its room, only the first refusal of each group is kept. So a flood of one kind leaves
   * room for other kinds.
   */
  hasRoom(senderId: string, group: string): boolean {
    if (this.samples.length >= TENANT_LIMITS.requests) return false;
    const { requests, groups } = this.#shareOf(senderId);
    return requests < SENDER_LIMITS.requests / (groups.has(group) ? 2 : 1);
  }

  /** Gives how much memory it takes. It is kept whole only if that needs no more than `freeBytes`. */
  keep(sample: Sample, group: string, freeBytes: number): number {
    const { content } = sample;
    const share = this.#shareOf(sample.sender.id);
    const { sealed = "", body, coded } = content.whole ?? {};
    const asked = sealed.length + (body?.length ?? 0) + (coded?.length ?? 0);
    const wholeBytes = asked <= Math.min(freeBytes, SENDER_LIMITS.wholeBytes - share.wholeBytes) ? asked : 0;
    if (wholeBytes === 0) content.whole = undefined;
    share.wholeBytes += wholeBytes;
    share.requests++;
    share.groups.add(group);
    this.samples.push(sample);
    this.bytes += BODY_START_BYTES + wholeBytes;
    return BODY_START_BYTES + wholeBytes;
  }

  #shareOf(senderId: string): Share {
    const share = this.#shares.get(senderId) ?? { requests: 0, wholeBytes: 0, tallies: 0, groups: new Set() };
    this.#shares.set(senderId, share);
    return share;
  }
}
