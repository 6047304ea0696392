import { z } from "zod";

export type Cancel = () => void;

/** All product time goes through this, so that a test can live through three days at once. */
export interface Clock {
  /** Epoch milliseconds. */
  now(): number;
  after(milliseconds: number, callback: () => void): Cancel;
}

export const systemClock: Clock = {
  now: Date.now,
  after(milliseconds, callback) {
    const timer = setTimeout(callback, milliseconds);
    return () => clearTimeout(timer);
  },
};

export function isoTime(epochMilliseconds: number): string {
  return new Date(epochMilliseconds).toISOString();
}

/** A time in an answer, in ISO 8601. */
export const Time = z.string().meta({ format: "date-time" });
