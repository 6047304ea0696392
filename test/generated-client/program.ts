// A user's program. The test copies it beside a client that it has generated, and compiles both.
import { ackMessages, getQueue, putMessage, putQueue, putRule, type Queue, receiveMessages } from "./signalbox.ts";

const options = { headers: { authorization: `Bearer ${process.argv[2]}` } };

const saved = await putQueue("shop/orders", { order: "fifo", triggering: { type: "depth", depth: 5 } }, {}, options);
if (saved.status !== 200) throw new Error(saved.data.detail);

const rule = await putRule("copy", { action: { type: "forward", queues: ["shop/orders"] } }, options);
if (rule.status !== 200) throw new Error(rule.data.detail);

const bytes = new Blob([new Uint8Array([0xff, 0x00, 0x01])]);
const put = await putMessage("shop/orders", bytes, { label: "order.placed", contentType: "image/png" }, options);
if (put.status !== 201) throw new Error(put.data.detail);

const received = await receiveMessages("shop/orders", { max: 10 }, {}, options);
if (received.status !== 200) throw new Error(received.data.detail);
const { messages } = received.data;

const acked = await ackMessages("shop/orders", { receipts: messages.map(({ receipt }) => receipt) }, {}, options);
const missing = await getQueue("invoices", {}, options);

// @ts-expect-error A request takes only the values that exist.
void (() => putQueue("orders", { order: "random" }));
// An answer may have one that a later release adds.
void ({ ...saved.data, order: "random" } satisfies Queue);

console.log(
  JSON.stringify({
    id: put.data.id,
    messages,
    acked: acked.data,
    forwardsTo: rule.data.action.type === "forward" && rule.data.action.queues,
    refusal: missing.status === 404 && missing.data.code,
  }),
);
