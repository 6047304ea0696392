/** Sequence numbers from the first to the last, with none missing. */
export type Run = [first: number, last: number];

/** A preview lists its runs. With more than this, it would be too long to pass on a command line. */
const MOST_RUNS = 2000;

/** The limits that keep a job from touching messages which came after its dry run counted them. */
export interface Bounds {
  /** Of a purge or redrive. Sequence numbers rise with arrival, whatever the priority or the process. */
  lastSeq?: number;
  /** For a replay: the time and event id of the last message that had left the queue. */
  lastEnding?: [at: number, id: number];
  /** Exactly the messages that were counted. Needed where one can start to match the criteria while it waits. */
  only?: Run[];
  /** It stops after so many. */
  most?: number;
}

/** `seqs` must be in rising order. Undefined if they make too many runs. */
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
