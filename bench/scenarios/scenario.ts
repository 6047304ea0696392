import type { Bench } from "../bench.ts";
import type { Figures } from "../report/figures.ts";
import type { Verdict } from "../report/targets.ts";

export interface Result {
  title: string;
  figures: Figures;
  verdicts: Verdict[];
}

export type Scenario = (bench: Bench) => Promise<Result>;
