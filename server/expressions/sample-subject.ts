import { createSubject, type MessageFacts, type Names, type Subject } from "./subject.ts";

export const sampleNames: Names = { trigger: "on-order", rule: "big" };

/** An ordinary message for tests and benchmarks. */
export function sampleSubject(body: string | Buffer, facts: Partial<MessageFacts> = {}): Subject {
  return createSubject({
    id: "msg_1",
    label: "New order",
    priority: 3,
    group: null,
    correlationId: null,
    appSpecific: 0,
    replyTo: null,
    headers: {},
    class: "normal",
    source: "main",
    sentAt: Date.UTC(2026, 0, 15, 9, 30),
    arrivedAt: Date.UTC(2026, 0, 15, 9, 31),
    backoutCount: 0,
    hops: 0,
    contentType: "application/json",
    body: typeof body === "string" ? Buffer.from(body) : body,
    queue: "orders",
    manager: "main",
    deadLetter: null,
    ...facts,
  });
}
