import * as fc from "fast-check";

export type ValueOf<T> = T extends fc.Arbitrary<infer Value> ? Value : never;

export const sometimes = <T>(value: fc.Arbitrary<T>, freq: number) =>
  fc.oneof({ arbitrary: fc.constant(undefined), weight: freq - 1 }, { arbitrary: value, weight: 1 });

export const record = <T>(model: { [K in keyof T]: fc.Arbitrary<T[K]> }) =>
  fc.record<T>(model, { noNullPrototype: true });

export const commonMessage = {
  group: fc.constantFrom(undefined, "a", "a", "b"),
  priority: sometimes(fc.constantFrom(0, 9), 4),
  delaySeconds: sometimes(fc.constant(3), 10),
  ttlSeconds: sometimes(fc.constantFrom(1, 5), 5),
  /** What its first calls are answered: 500, or nothing until a later step. */
  answers: fc.constantFrom<("fail" | "hold")[]>(
    [],
    [],
    [],
    ["hold"],
    ["hold"],
    ["fail"],
    ["fail", "hold"],
    ["fail", "fail", "fail"],
  ),
};
export type CommonMessage = { [K in keyof typeof commonMessage]: ValueOf<(typeof commonMessage)[K]> };

const message = record({
  ...commonMessage,
  /** The webhook's rule matches it only while that rule is wide. */
  rare: sometimes(fc.constant(true), 5),
  /** Its other action, or that a rule with `stop` cannot be evaluated on it. */
  also: sometimes(fc.constantFrom("forward", "forward", "command", "command", "undecidable"), 3),
});
export type PlannedMessage = ValueOf<typeof message>;

/** How webhooks are batched, and whether the receiver fails a whole batch or names the items that failed. */
export const anyBatching = record({
  max: fc.constantFrom(2, 3, 100),
  waitSeconds: fc.constantFrom(0, 1, 3),
  namesItems: fc.boolean(),
});
export type Batching = ValueOf<typeof anyBatching>;

const pick = fc.nat(99);
export const step = <Name extends string, T>(
  weight: number,
  name: Name,
  rest: { [K in keyof T]: fc.Arbitrary<T[K]> },
) => ({
  weight,
  arbitrary: fc.tuple(record<T>(rest), fc.nat(2)).map(([own, via]) => ({ do: name, ...own, via })),
});

export const commonSteps = [
  step(10, "answer", { pick, status: fc.constantFrom(204, 204, 204, 500) }),
  step(7, "advance", { seconds: fc.constantFrom(1, 2, 4) }),
  step(14, "breathe", { breaths: fc.constantFrom(1, 3) }),
  step(2, "recover", { how: fc.constantFrom("redrive", "redrive", "retry", "skip", "erase", "purge"), pick }),
  step(1, "loseAnswer", {}),
] as const;
export type CommonStep = ValueOf<(typeof commonSteps)[number]["arbitrary"]>;

/** One of the two workers dies, or is stopped, before the step with this number. */
export const anyEnd = record({ how: fc.constantFrom("kill", "stop"), before: fc.nat(30), worker: fc.nat(1) });
export type End = ValueOf<typeof anyEnd>;

const anyStep = fc.oneof(
  step(16, "put", { messages: fc.array(message, { minLength: 1, maxLength: 6 }) }),
  step(1, "putAgain", {}),
  step(10, "receive", { max: fc.constantFrom(1, 3, 20), leaseSeconds: fc.constantFrom(0.1, 2, 2, 600, 600) }),
  step(6, "ack", { pick }),
  step(5, "release", { pick }),
  step(4, "takeCommands", {}),
  step(4, "endCommand", { pick, exitCode: fc.constantFrom(0, 0, 3) }),
  step(9, "toggle", { what: fc.constant("main") }),
  step(10, "toggle", {
    what: fc.constantFrom("peek", "wide", "paused", "fifo", "description", "serialized", "processing"),
  }),
  ...commonSteps,
);

/**
 * One queue with a main trigger (a command, a webhook and a forward) and perhaps a peek trigger (a webhook).
 * Each step goes through the server `via`, and begins without waiting for what earlier steps have set off.
 */
export const story = record({
  processing: fc.constantFrom("retrieve", "retrieve", "transactional", "peek"),
  serialized: fc.constantFrom(false, false, true),
  /** Whether the two above may change during the story. */
  reshaped: fc.constantFrom(false, false, true),
  startsEnabled: fc.constantFrom(true, true, false),
  withPeek: fc.constantFrom(false, false, true),
  /** No priorities and no delays, so that a serialized trigger must go by arrival alone. */
  plain: fc.boolean(),
  /** Most receives go through SQS. On a FIFO queue they take runs of a group, and on a standard one they delete late. */
  sqs: fc.constantFrom(undefined, undefined, "fifo", "fifo", "standard"),
  end: sometimes(anyEnd, 12),
  /** At the end the queue is made again, and the first put repeated. */
  remade: sometimes(fc.constant(true), 8),
  steps: fc.array(anyStep, { minLength: 0, maxLength: 45, size: "max" }),
  batching: sometimes(anyBatching, 4),
});

export type Story = ValueOf<typeof story>;
export function queueOf({ sqs }: Story): string {
  return sqs === "fifo" ? "q.fifo" : "q";
}

export type Step = Story["steps"][number];
