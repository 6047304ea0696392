import { writeFile } from "node:fs/promises";
import { Command, InvalidArgumentError, Option } from "commander";
import { Bench, type Settings } from "./bench.ts";
import { pipelines } from "./pipelines/catalogue.ts";
import { describeMachine } from "./report/describe-machine.ts";
import { describeResult, table } from "./report/markdown.ts";
import { comparisons, ON_REQUEST, scaling, scenarios } from "./scenarios/catalogue.ts";
import type { Result } from "./scenarios/scenario.ts";

function namesOption(flags: string, known: string[], preset: string[]): Option {
  return new Option(flags, `comma-separated, from: ${known.join(", ")}`)
    .default(preset, ["all", ...known.filter((name) => !preset.includes(name))].join(" but "))
    .argParser((text: string): string[] => {
      const unknown = text.split(",").find((name) => !known.includes(name));
      if (unknown !== undefined) throw new InvalidArgumentError(`"${unknown}" is not one of: ${known.join(", ")}.`);
      return text.split(",");
    });
}

function positive(text: string): number {
  if (Number.isFinite(Number(text)) && Number(text) > 0) return Number(text);
  throw new InvalidArgumentError("Give a number above 0.");
}

const names = Object.keys(scenarios);
const usual = names.filter((name) => !ON_REQUEST.includes(name));
const settings = new Command("npm run bench --")
  .description("Measures Signalbox and its peers on loopback, in turns. Prints Markdown; progress goes to stderr.")
  .addOption(namesOption("--scenario <names>", [...names, "scaling"], usual))
  .addOption(namesOption("--pipeline <names>", Object.keys(pipelines), Object.keys(pipelines)))
  .option("--rounds <count>", "turns for each contender", (text) => Math.ceil(positive(text)), 3)
  .option("--seconds <seconds>", "length of a put-to-webhook turn; other turns are in proportion", positive, 5)
  .option("--shrink <factor>", "divide the large sizes by this, to try a scenario quickly", positive, 1)
  .option("--against <folder>", "the checkout, with its packages installed, that other-checkout compares with")
  .option("--json <file>", "also write every reading to this file")
  .option("--profile <folder>", "run Signalbox under --cpu-prof, and keep the profiles here")
  .parse()
  .opts<Settings & { scenario: string[]; json?: string }>();

if (settings.scenario.includes("scaling")) settings.scenario.push(...Object.keys(scaling));

// Comparisons share their pipelines. Every other scenario measures Signalbox alone, on installations of its own.
const chosen = Object.entries(scenarios).filter(
  ([name]) => settings.scenario.includes(name) && (name in comparisons || settings.pipeline.includes("signalbox")),
);
const groups = Map.groupBy(chosen, ([name]) => (name in comparisons ? "comparisons" : name));
const results: Record<string, Result> = {};
const failures: string[] = [];
const benches: Bench[] = [];

const interrupted = Promise.withResolvers<never>();
let isInterrupted = false;
for (const signal of ["SIGINT", "SIGTERM"]) {
  process.on(signal, () => {
    isInterrupted = true;
    interrupted.reject(new Error("Interrupted."));
  });
}

for (const [group, members] of groups) {
  if (isInterrupted) break;
  const bench = new Bench(settings, group);
  benches.push(bench);
  await using _resources = bench.resources;
  for (const [name, scenario] of members) {
    console.error(`${name}, at ${Math.round(process.uptime())} s`);
    try {
      results[name] = await Promise.race([scenario(bench), interrupted.promise]);
      console.log(describeResult(results[name]));
    } catch (error) {
      console.error(error);
      failures.push(`${name}: ${error}`);
      // The group's pipelines may still hold this scenario's messages.
      break;
    }
  }
}

const { rounds, seconds, shrink, profile } = settings;
const conditions = {
  ...describeMachine(),
  Versions: [...new Set(benches.flatMap((bench) => [...bench.versions]))].join(", "),
  Method: `Medians of ${rounds} rounds, --seconds ${seconds}${profile ? ", with Signalbox slowed by the profiler" : ""}`,
  Sizes: shrink === 1 ? "As the targets state them" : `Divided by ${shrink}, so the outcomes do not count`,
  "Left out": benches.flatMap((bench) => [...bench.absences]).join("; ") || "Nothing",
  Failed: failures.join("; ") || "Nothing",
  Took: `${Math.round(process.uptime())} s`,
};
console.log(`## Conditions\n\n${table(["", ""], Object.entries(conditions))}`);
if (settings.json) await writeFile(settings.json, JSON.stringify({ conditions, results }, null, 2));
// A scenario that failed may have left loops running.
process.exit(failures.length > 0 ? 1 : 0);
