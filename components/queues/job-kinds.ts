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
