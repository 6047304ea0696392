/** Sequence numbers from the first to the last, with none missing. */
export type Run = [first: number, last: number];

/** Beyond this many, a preview would be too long to pass on a command line. */
const MOST_RUNS = 2000;

/** What keeps a job from the messages that came after it was counted. */
export interface Bounds {
  /** Of a purge or redrive. Sequence numbers rise with arrival, whatever the priority or the process. */
  lastSeq?: number;
  /** Of a replay. */
  lastEnding?: [at: number, id: number];
  /** The messages that were counted, where a message can come to match while it waits. */
  only?: Run[];
  /** It stops after so many. */
  most?: number;
}

/** `seqs` rise. Undefined if they are too scattered. */
export function runsOf(seqs: number[]): Run[] | undefined {
  const runs: Run[] = [];
  for (const seq of seqs) {
    const latest = runs.at(-1);
    if (latest?.[1] === seq - 1) latest[1] = seq;
    else if (runs.push([seq, seq]) > MOST_RUNS) return undefined;
  }
  return runs;
}

export function wasCounted({ only }: Bounds, seq: number): boolean {
  return only?.some(([first, last]) => seq >= first && seq <= last) ?? true;
}
