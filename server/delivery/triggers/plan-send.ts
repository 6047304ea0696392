import type { Puts } from "../../catalog/actions/action-type.ts";
import type { Definition } from "../../catalog/kinds.ts";
import { LONGEST_LABEL } from "../../catalog/names.ts";
import { underHeaders } from "../../engine/messages/attributes.ts";
import type { ActionProgress } from "../../engine/messages/delivery-data.ts";
import { asParent } from "../../engine/messages/lineage.ts";
import { type Message, type MessageProperties, publicId } from "../../engine/messages/message.ts";
import type { Content } from "../rules/render-action.ts";
import type { Pass, Send } from "./pass.ts";

/** A label that a template built is cut to the length that a sender may give. */
function storableLabel(label: string): string | null {
  return label.slice(0, LONGEST_LABEL).toWellFormed().replaceAll("\0", "\uFFFD") || null;
}

function childOf(
  message: Message,
  relation: Send["as"],
  content: Partial<Content>,
  own?: Partial<MessageProperties>,
): Omit<Message, "id"> {
  const { contentType, priority, appSpecific, replyTo, headers, trace, customer, queueId, sentAt, source, sqs } =
    message.properties;
  return {
    label: content.label === undefined ? message.label : storableLabel(content.label),
    correlationId: message.correlationId,
    group: message.group,
    body: content.body ?? message.body,
    properties: {
      // The commit that stores the child sets these three anew.
      ...{ queueId, sentAt, source },
      ...{ priority, appSpecific, replyTo, trace, customer },
      contentType: content.contentType ?? contentType,
      headers: content.headers ? { ...headers, ...content.headers } : headers,
      sqs: sqs && content.headers ? underHeaders(sqs, content.headers) : sqs,
      parent: asParent(message, relation),
      ...own,
    },
  };
}

export function planReply({ message, actions, sends }: Pass, action: ActionProgress): void {
  if (!action.reply || !message.properties.replyTo) return;
  const content = { contentType: action.reply.contentType, body: Buffer.from(action.reply.body, "base64") };
  const child = childOf(message, "reply", content, {
    class: "reply",
    replyTo: undefined,
    headers: undefined,
    sqs: undefined,
  });
  child.correlationId ??= publicId(message.id);
  sends.push({ action: actions.indexOf(action), as: "reply", addresses: [message.properties.replyTo], child });
}

/** Adds the puts of an action that makes no call. */
export function planSend(
  pass: Pass,
  progress: ActionProgress,
  trigger: Definition<"trigger">,
  effect: Puts,
  content: Content,
): void {
  const { message, actions, sends, watch } = pass;
  const index = actions.indexOf(progress);
  const addresses = effect.queues.map(({ name }) => name);
  if (!effect.command) {
    const changed = content.contentType !== undefined || content.label !== undefined || content.headers !== undefined;
    sends.push({
      action: index,
      as: "forward",
      addresses,
      child: changed ? childOf(message, "forward", content) : undefined,
    });
  } else {
    const { program, timeoutSeconds, retry } = effect.command;
    const { name = "", manager = "" } = pass.catalog.byId("queue", pass.delivery.queueId) ?? {};
    const origin = { manager, queue: name };
    const command = { program, args: content.args, timeoutSeconds, retryDelaysSeconds: retry.delaysSeconds, origin };
    const child = childOf(message, "command", content, { class: "trigger", command });
    // A group has one message out at a time, in order. So one group for each trigger makes the monitor run them
    // serially.
    if (watch.serialized) child.group = `trigger:${trigger.id}`;
    sends.push({ action: index, as: "command", addresses, child });
  }
}
