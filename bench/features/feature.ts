import type { Batch, User } from "./user.ts";

export interface Trial {
  user: User;
  size: number;
  /** `size` orders, with the queue's name as their correlation id. */
  messages: Batch;
  /** What the feature's `file` gave. */
  file: string;
  /** An empty queue of the trial's own, where one release dead-letters a message. */
  queue: string;
}

export interface Feature {
  /** The smaller of the two sizes, and what it counts. A feature that counts "messages" is also tried on large bodies. */
  size: number;
  unit: string;
  file?(size: number, user: User): string;
  prepare?(trial: Trial): Promise<unknown>;
  /** The only part that is timed. */
  work(trial: Trial): Promise<unknown>;
  /** Absent where `work` has an answer to check. */
  check?(trial: Trial): Promise<unknown>;
}
