#!/usr/bin/env node
// A program for `depth`. It loads one batch and leaves: if enough messages remain, it is started again.
import { queueCall } from "./queue-call.js";

const { messages } = await queueCall("receive", { max: 1000, leaseSeconds: 300 });
console.log(`Loading ${messages.length} rows into ${process.env.SIGNALBOX_USER_DATA}`);
if (messages.length > 0) await queueCall("ack", { receipts: messages.map(({ receipt }) => receipt) });
