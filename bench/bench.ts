import { join } from "node:path";
import { MissingPeer } from "./machine/provide-store.ts";
import { type PipelineName, pipelines } from "./pipelines/catalogue.ts";
import { type Layout, startInstallation } from "./pipelines/installation.ts";
import type { Pipeline } from "./pipelines/pipeline.ts";
import type { Tenant } from "./pipelines/tenant.ts";
import type { Figures, Reading } from "./report/figures.ts";

/** A new Node process takes about this long under load to reach its steady rate. */
export const WARM_UP_SECONDS = 3;

export interface Settings {
  pipeline: string[];
  rounds: number;
  seconds: number;
  shrink: number;
  profile?: string;
  against?: string;
}

export type Measure = (seconds: number) => Promise<Reading>;

interface Turns {
  /** The length of a turn, as a share of --seconds. */
  share: number;
  warmUp?: boolean;
}

/** What the scenarios of one group run on. Everything that it starts is stopped when it is disposed of. */
export class Bench {
  readonly resources = new AsyncDisposableStack();
  readonly versions = new Set<string>();
  readonly absences = new Set<string>();
  readonly settings: Settings;
  readonly #group: string;
  readonly #started = new Map<PipelineName, Pipeline | undefined>();

  constructor(settings: Settings, group: string) {
    this.settings = settings;
    this.#group = group;
  }

  /** A scenario's stated size, divided by --shrink. */
  sized(count: number): number {
    return Math.ceil(count / this.settings.shrink);
  }

  /** A tenant on a new installation. */
  async freshTenant(label: string, layout?: Layout): Promise<Tenant> {
    const installation = await startInstallation(this.resources, {
      ...layout,
      profileFolder: this.#profileFolder(label),
    });
    this.versions.add(installation.databaseVersion);
    return await installation.createTenant("bench");
  }

  /** Measures those of the named pipelines that were asked for and are installed. */
  async compare(
    names: PipelineName[],
    turns: Turns,
    measure: (pipeline: Pipeline, seconds: number) => Promise<Reading>,
  ): Promise<Figures> {
    const contenders: Record<string, Measure> = {};
    for (const name of names.filter((each) => this.settings.pipeline.includes(each))) {
      if (!this.#started.has(name)) this.#started.set(name, await this.#start(name));
      const pipeline = this.#started.get(name);
      if (pipeline) contenders[name] = (seconds) => measure(pipeline, seconds);
    }
    return await this.inTurns(turns, contenders);
  }

  /** Every other round runs backwards, so that neither a drifting machine nor a neighbour's clean-up favours anyone. */
  async inTurns({ share, warmUp = true }: Turns, contenders: Record<string, Measure>): Promise<Figures> {
    const seconds = this.settings.seconds * share;
    const entries = Object.entries(contenders);
    const figures: Figures = Object.fromEntries(entries.map(([name]) => [name, []]));
    for (let round = warmUp ? 0 : 1; round <= this.settings.rounds; round++) {
      for (const [name, measure] of round % 2 === 0 ? entries.toReversed() : entries) {
        console.error(`  ${round === 0 ? "warm-up" : `round ${round}`}: ${name}`);
        if (round === 0) await measure(Math.min(this.settings.seconds, WARM_UP_SECONDS));
        else figures[name]?.push(await measure(seconds));
      }
    }
    return figures;
  }

  async #start(name: PipelineName): Promise<Pipeline | undefined> {
    try {
      const pipeline = await pipelines[name](this.resources, this.#profileFolder(name));
      for (const version of pipeline.versions) this.versions.add(version);
      return pipeline;
    } catch (error) {
      if (!(error instanceof MissingPeer)) throw error;
      console.error(`  Going on without ${name}: ${error.message}`);
      this.absences.add(`${name}: ${error.message}`);
      return undefined;
    }
  }

  #profileFolder(label: string): string | undefined {
    return this.settings.profile && join(this.settings.profile, this.#group, label);
  }
}
