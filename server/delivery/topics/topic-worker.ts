import type { LaneWorker } from "../../engine/lanes/claim.ts";
import { copyPublication } from "./copy-publication.ts";
import { relabelPublication } from "./relabel-publication.ts";
import { sendCopy, type TopicHost } from "./send-copy.ts";

/** What a topic's lane does: it copies each publication for the subscriptions that want it, and sends each copy. */
export function topicWorker(host: TopicHost): Pick<LaneWorker, "process"> {
  return {
    process: (work) =>
      host.turns.run(work.delivery, () => {
        const { subscription, topicString } = work.delivery.data;
        if (subscription !== undefined) return sendCopy(host, work);
        return topicString ? Promise.resolve(relabelPublication(work)) : copyPublication(host, work);
      }),
  };
}
