import { serve } from "./front.ts";
import { openPgBoss } from "./open-pg-boss.ts";
import type { Message, Peer } from "./peer.ts";

// Puts that arrive during one insert go together into the next, as in Signalbox's own commit.
await serve(async (url: string): Promise<Peer> => {
  const peer = await openPgBoss(url);
  let gathering: Message[] = [];
  let insert: Promise<unknown> = Promise.resolve();
  return {
    ...peer,
    put(message: Message): Promise<unknown> {
      if (gathering.push(message) === 1) {
        insert = insert.then(() => {
          const group = gathering;
          gathering = [];
          return peer.putMany(group);
        });
      }
      return insert;
    },
  };
});
