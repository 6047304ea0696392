import type { Caller } from "../../engine/caller.ts";
import { SMALL_BYTES } from "../../platform/room.ts";

/** One page of bodies, and as much again for what is made of them. */
const ROOM_BYTES = 16 * 2 ** 20;

/**
 * For work that reads page after page of bodies. It reserves all its memory the first time that it needs any, since
 * requests that each held some and waited for more could deadlock.
 */
export function roomTakenOnce({ roomForAnswer }: Caller): (bytes: number) => Promise<void> {
  let taken: Promise<void> | undefined;
  return async (bytes) => {
    if (bytes > SMALL_BYTES) taken ??= roomForAnswer?.(ROOM_BYTES);
    await taken;
  };
}
