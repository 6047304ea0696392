import { serve } from "./front.ts";
import { openPgBoss } from "./open-pg-boss.ts";
import type { Message, Peer } from "./peer.ts";

// Puts that arrive during one insert go together into the next, as in Signalbox's own commit.
await serve(async (url: string): Promise<Peer> => {
  const peer = await openPgBoss(url);
  let gathering: Message[] = [];
  let insert: Promise<unknown> = Promise.resolve();

  function putMany(messages: Message[]): Promise<unknown> {
    if (gathering.length === 0) {
      insert = insert.then(() => {
        const group = gathering;
        gathering = [];
        return peer.putMany(group);
      });
    }
    gathering.push(...messages);
    return insert;
  }

  return { ...peer, putMany, put: (message) => putMany([message]) };
});
