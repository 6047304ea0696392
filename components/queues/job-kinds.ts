export const jobKinds = {
  purge: {
    verb: "Purge",
    past: "Purged",
    effect:
      "They leave the queue without being delivered, and this cannot be undone. On a local queue, a replay can put copies of them there until their retention ends.",
  },
  redrive: {
    verb: "Redrive",
    past: "Redrove",
    effect: "They go back to where they came from. Only the failed actions run, with the same webhook ids.",
  },
  replay: { verb: "Replay", past: "Replayed", effect: "Each is put again as a new message, and meets today's rules." },
};

export type JobKind = keyof typeof jobKinds;

export const effectsOnTopic: Partial<Record<JobKind, string>> = {
  purge:
    "Each waiting copy counts as a message. They are discarded without being delivered, and this cannot be undone.",
  replay:
    "Each is published again as a new message, to every subscription that now wants it, even one that has had it. To help just one subscription, use its own page.",
};

export const effectsWithTarget: Partial<Record<JobKind, string>> = {
  redrive: "They go to the queue that you choose, and meet its rules as new arrivals.",
  replay: "Each is put as a new message on the queue that you choose, and meets its rules. None is put here again.",
};
