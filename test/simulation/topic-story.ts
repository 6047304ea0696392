import * as fc from "fast-check";
import { anyBatching, anyEnd, commonMessage, commonSteps, record, sometimes, step, type ValueOf } from "./story.ts";

const [PAID, SENT, ORDER, NONE] = ["invoice.paid", "invoice.sent", "order/eu/new", ""];

/** Lists of patterns, each with the labels that it wants. They are written out, so that no matching code is trusted. */
export const LABELS = {
  all: { patterns: [], wanted: [PAID, SENT, ORDER, NONE] },
  exact: { patterns: [PAID], wanted: [PAID] },
  prefix: { patterns: ["invoice.*", PAID], wanted: [PAID, SENT] },
  suffix: { patterns: ["*.sent", "order/+"], wanted: [SENT] },
  levels: { patterns: ["order/+/new", "invoice.paid/#"], wanted: [PAID, ORDER] },
};

type Judge = (message: { number: number; priority?: number }) => boolean | "error";

export const CONDITIONS = {
  none: { conditions: [], judge: () => true },
  later: { conditions: ["json >= 3"], judge: ({ number }) => number >= 3 },
  // It cannot be evaluated at priority 0.
  urgent: { conditions: ["9 / priority < 2"], judge: ({ priority }) => (priority === 0 ? "error" : priority === 9) },
} satisfies Record<string, { conditions: string[]; judge: Judge }>;

export const CUSTOMERS = ["acme", "globex"];
export const [SMALL_DEPTH, AMPLE_DEPTH] = [2, 1000];

/** What can be changed in a subscription. */
const terms = record({
  labels: fc.constantFrom<keyof typeof LABELS>("all", "all", "all", "exact", "prefix", "suffix", "levels"),
  condition: fc.constantFrom<keyof typeof CONDITIONS>("none", "none", "none", "later", "urgent"),
  paused: fc.constantFrom(false, false, false, true),
  /** Of the subscription, or of its queue. */
  maxDepth: fc.constantFrom(AMPLE_DEPTH, AMPLE_DEPTH, AMPLE_DEPTH, SMALL_DEPTH),
});
export type Terms = ValueOf<typeof terms>;

const subscription = record({
  customer: fc.constantFrom(null, ...CUSTOMERS),
  kind: fc.constantFrom("webhook", "webhook", "queue"),
  terms,
});
export type PlannedSubscription = ValueOf<typeof subscription>;

const message = record({
  ...commonMessage,
  label: fc.constantFrom(PAID, PAID, SENT, ORDER, NONE),
  customer: fc.constantFrom(undefined, "*", ...CUSTOMERS),
  /** The crowd's condition holds for it. */
  forCrowd: sometimes(fc.constant(true), 8),
});
export type PlannedPublication = ValueOf<typeof message>;

const slot = fc.nat(4);
const anyStep = fc.oneof(
  step(18, "publish", { messages: fc.array(message, { minLength: 1, maxLength: 4 }) }),
  step(1, "publishAgain", {}),
  step(3, "subscribe", { slot, subscription }),
  step(4, "edit", { slot, terms }),
  step(3, "pauseOrResume", { slot }),
  step(1, "unsubscribe", { slot }),
  step(1, "remakeCustomer", { name: fc.constantFrom(...CUSTOMERS) }),
  ...commonSteps,
  step(2, "loseAnswer", {}),
);

/** One topic with two customers and up to five subscriptions, whose names are their slots. */
export const topicStory = record({
  subscriptions: fc.array(subscription, { minLength: 2, maxLength: 5, size: "max" }),
  /** So many more subscriptions lie among those that every publication takes several commits. */
  crowd: sometimes(fc.constantFrom(200, 200, 410), 6),
  end: sometimes(anyEnd, 12),
  steps: fc.array(anyStep, { minLength: 0, maxLength: 30, size: "max" }),
  batching: sometimes(anyBatching, 4),
});

export type TopicStory = ValueOf<typeof topicStory>;
export type TopicStep = TopicStory["steps"][number];
