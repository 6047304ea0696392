import { serve } from "./front.ts";
import type { Deliver, Message, Peer } from "./peer.ts";

// Stores nothing and answers at once: the limit that HTTP and signing alone set.
await serve(async (): Promise<Peer> => {
  let forward: Deliver | undefined;
  const put = async (message: Message): Promise<void> => void forward?.(message);
  return {
    put,
    putMany: (messages) => Promise.all(messages.map(put)),
    putForLater: async () => {},
    async deliverSideBySide(deliver: Deliver): Promise<void> {
      forward = deliver;
    },
    close: async () => {},
  };
});
