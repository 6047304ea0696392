import { Command, InvalidArgumentError } from "commander";
import type { Stream } from "./stream.ts";
import { streams } from "./streams.ts";

export interface Options {
  seed: number;
  faults: number;
  failovers: number;
  messages: number;
  streams: Stream[];
  changes: boolean;
  drills: boolean;
}

export function atLeast(least: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= least) return Number(text);
    throw new InvalidArgumentError(`Give a whole number, ${least} or more.`);
  };
}

function streamsNamed(text: string): Stream[] {
  return text.split(",").map((name) => {
    const stream = streams.find((it) => it.name === name);
    if (!stream) throw new InvalidArgumentError(`"${name}" is not one of: ${streams.map((it) => it.name).join(", ")}.`);
    return stream;
  });
}

export function readOptions(): Options {
  const given = new Command("npm run chaos --")
    .description(
      "Runs two web and two worker processes and a monitor under mixed load, faults and changes of settings. Then checks that nothing was lost, misordered or given two outcomes, and names the cause of every repeat.",
    )
    .option("--seed <number>", "decides the faults, the changes and the receiver's bad answers", atLeast(0), 1)
    .option("--faults <count>", "how many faults to cause", atLeast(1), 210)
    .option("--failovers <count>", "how often a standby that lags replaces the primary", atLeast(0), 1)
    .option("--messages <count>", "about how many messages to put during the faults", atLeast(1), 1_000_000)
    .option("--streams <names>", "only these kinds of traffic, comma-separated", streamsNamed)
    .option("--no-changes", "leave the settings alone")
    .option("--no-drills", "leave out the timed SIGTERM, kill and freeze")
    .parse()
    .opts<Omit<Options, "streams"> & Partial<Options>>();
  return { streams, ...given };
}
