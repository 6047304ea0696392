import { hashKey } from "@tanstack/react-query";
import { useState } from "react";

/** `crypto.randomUUID` is missing on plain HTTP. */
function randomKey(): string {
  return `dashboard-${crypto.getRandomValues(new BigUint64Array(2)).join("-")}`;
}

/**
 * Gives a form's message an idempotency key, unless it has its own. Sent again after a lost answer, the same message
 * has the same key and is stored once. A changed one is a new message.
 */
export function useSendOnce(): <Message extends object>(message: Message) => Message & { idempotencyKey: string } {
  const [keys] = useState(() => new Map<string, string>());
  return (message) => {
    const content = hashKey([message]);
    const idempotencyKey = keys.get(content) ?? randomKey();
    keys.set(content, idempotencyKey);
    return { idempotencyKey, ...message };
  };
}
