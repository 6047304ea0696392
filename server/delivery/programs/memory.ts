import { slot } from "../../engine/messages/slot.ts";
import type { FiringCause } from "../../engine/messages/triggering-steps.ts";
import type { Setup } from "./setup.ts";
import type { Arming } from "./trigger-event.ts";

export interface LastFiring {
  at: number;
  cause: FiringCause;
  messageId: string;
  triggerMessageId: string;
  /** Where the trigger message was queued, if it was. */
  queued?: { queueId: number; seq: number };
}

export interface Memory {
  arming: Arming;
  /** The versions of the settings at the time that `arming` was last decided. */
  under: Pick<Setup, "own" | "others"> & { revision: number; process: number };
  last?: LastFiring;
}

export const memorySlot = slot<Memory>("triggering");

/** The memory as today's settings leave it. Enabling or changing the triggering arms the queue, as does a new process. */
export function underSettings(memory: Memory | undefined, { queue, process, own, others }: Setup): Memory {
  const under = {
    own,
    others,
    revision: queue.revision,
    process: process ? process.id * 2 ** 20 + process.revision : 0,
  };
  const changed: Arming = { announced: 0, cause: "changed" };
  if (!memory) return { arming: changed, under };
  const before = memory.under;
  if (before.revision === under.revision && before.process === under.process) return memory;
  // A new revision that differs in nothing was switched off and on again, or comes from `enableAgain`.
  const enabled = before.own !== own || (before.revision !== under.revision && before.others === others);
  const armed = enabled || (before.process !== under.process && !memory.arming.spent);
  return { ...memory, arming: armed ? changed : memory.arming, under };
}
