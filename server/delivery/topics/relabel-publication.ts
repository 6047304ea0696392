import { LONGEST_LABEL } from "../../catalog/names.ts";
import type { Settlement, Work } from "../../engine/lanes/claim.ts";
import { consume } from "../../engine/messages/consume.ts";
import { deadLetter } from "../../engine/messages/dead-letter.ts";
import { enqueue } from "../../engine/messages/enqueue.ts";
import { asParent } from "../../engine/messages/lineage.ts";
import { newMessageId } from "../../engine/messages/message.ts";
import { labelTooLong, ledLabel } from "../../engine/routing/topic-string.ts";

/**
 * For a stored message that came through an alias with a topic string. A message never changes, so a new one with the
 * longer label is published in its place.
 */
export function relabelPublication({ message, delivery: { data } }: Work): Settlement {
  const label = ledLabel(data.topicString as string, message.label);
  return {
    apply(ledger, publication) {
      if (label.length > LONGEST_LABEL) return deadLetter(ledger, publication, "undeliverable", labelTooLong(label));
      const topic = ledger.queue(publication);
      const { notBefore: _delay, originId: _origin, crossing: _crossing, via: _via, ...kept } = message.properties;
      const parent = asParent(message, "forward");
      const properties = { ...kept, queueId: topic.id, sentAt: ledger.now, source: topic.manager, parent };
      const { hops, budget, expiresAt, reportTo, acknowledge: owed } = publication.data;
      const acknowledge = owed && { ...owed, originId: owed.originId ?? message.id };
      const id = newMessageId(ledger.now);
      ledger.record(publication, { type: "sent", as: "forward", to: topic.id, child: id });
      consume(ledger, publication, "alias");
      ledger.store(topic.tenantId, { ...message, id, label, properties });
      enqueue(ledger, topic, {
        ...publication,
        messageId: id,
        data: { hops, budget, expiresAt, reportTo, acknowledge },
      });
    },
  };
}
