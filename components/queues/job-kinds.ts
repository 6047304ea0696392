export const jobKinds = {
  purge: {
    verb: "Purge",
    past: "Purged",
    effect:
      "They leave the queue without being delivered. Until their retention ends, a replay can put them again as new messages.",
  },
  redrive: {
    verb: "Redrive",
    past: "Redrove",
    effect: "They go back to where they came from. Only the failed actions run, with the same webhook ids.",
  },
  replay: { verb: "Replay", past: "Replayed", effect: "Each is put again as a new message, and meets today's rules." },
};

export type JobKind = keyof typeof jobKinds;
