#!/usr/bin/env node
// A worker for `first`. It leaves once its queue has been empty for as many seconds as its argument says.
import { queueCall } from "./queue-call.js";

const waitSeconds = Number(process.argv[2] ?? 0);

for (;;) {
  const { messages } = await queueCall("receive", { max: 10, waitSeconds });
  if (messages.length === 0) break;
  for (const { body } of messages) console.log(`Working on ${body}`);
  await queueCall("ack", { receipts: messages.map(({ receipt }) => receipt) });
}
