import { hash } from "node:crypto";
import { z } from "zod";
import { consume } from "../../../engine/messages/consume.ts";
import { putMessages } from "../../../engine/messages/put-messages.ts";
import { receiveMessages } from "../../../engine/readers/receive-messages.ts";
import { settleLeases } from "../../../engine/readers/settle-leases.ts";
import { type Action, action } from "../action.ts";
import { queueOfUrl } from "../queue-address.ts";

const QueueUrl = z.string();

export const messageActions: Record<string, Action> = {
  SendMessage: action(z.object({ QueueUrl, MessageBody: z.string() }), async (call, input) => {
    const body = Buffer.from(input.MessageBody);
    const [id] = await putMessages(call.services, call.scope, queueOfUrl(call, input.QueueUrl), [{ body }]);
    return { MessageId: id, MD5OfMessageBody: hash("md5", body) };
  }),
  ReceiveMessage: action(
    z.object({ QueueUrl, MaxNumberOfMessages: z.int().optional(), WaitTimeSeconds: z.int().optional() }),
    async (call, { QueueUrl: url, MaxNumberOfMessages: max = 1, WaitTimeSeconds: waitSeconds = 0 }) => {
      const input = { ...queueOfUrl(call, url), max, waitSeconds, leaseSeconds: 30, address: call.address };
      const messages = await receiveMessages(call.services, call.scope, input, call.gone(), call.roomForAnswer);
      const Messages = messages.map(({ id, receipt, body }) => ({
        MessageId: id,
        ReceiptHandle: receipt,
        Body: body,
        MD5OfBody: hash("md5", body),
      }));
      return Messages.length > 0 ? { Messages } : {};
    },
  ),
  DeleteMessage: action(z.object({ QueueUrl, ReceiptHandle: z.string() }), async (call, input) => {
    const receipts = { ...queueOfUrl(call, input.QueueUrl), receipts: [input.ReceiptHandle] };
    await settleLeases(call.services, call.scope, receipts, (ledger, delivery) => consume(ledger, delivery, "reader"));
    return undefined;
  }),
};
