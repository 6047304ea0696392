import * as fc from "fast-check";
import { Acknowledgements } from "./acknowledgements.ts";
import { brokenBatchGuarantees } from "./batch-guarantees.ts";
import { Cluster } from "./cluster.ts";
import { brokenGuarantees } from "./guarantees.ts";
import { Play, type Sent } from "./play.ts";
import { type Published, TopicPlay } from "./play-topic.ts";
import { type Numbered, type Seen, Stage } from "./stage.ts";
import { type Story, story } from "./story.ts";
import { brokenTopicGuarantees } from "./topic-guarantees.ts";
import { type TopicStory, topicStory } from "./topic-story.ts";

/** Each story leaves a tenant behind, so a cluster is replaced before they slow it down. */
const STORIES_PER_CLUSTER = 100;
/** A story takes well under a second. */
const HUNG_SECONDS = 120;

export interface Failure {
  seed: number;
  broken: string[];
  story: Story | TopicStory;
}

/** Every fourth seed is a story about a topic. */
export function isAboutTopic(seed: number): boolean {
  return seed % 4 === 0;
}

/** One story in five sends its acknowledgements over a channel. */
async function withAcknowledgements(
  stage: Stage<Numbered>,
  { steps }: Story | TopicStory,
  play: () => Promise<string[]>,
): Promise<string[]> {
  const acknowledgements = new Acknowledgements(stage, steps.length % 5 === 0);
  await acknowledgements.setUp();
  return [...(await play()), ...(await acknowledgements.broken())];
}

async function tell(cluster: Cluster, told: Story | TopicStory): Promise<string[]> {
  const [tenant, { batching }] = [await cluster.addTenant(), told];
  const ofBatches = (seen: Seen<Numbered>): string[] => (batching ? brokenBatchGuarantees(seen, batching) : []);
  if ("subscriptions" in told) {
    const stage = new Stage<Published>(cluster, tenant, batching);
    const play = new TopicPlay(stage, told);
    return withAcknowledgements(stage, told, async () => {
      await play.run();
      const broken = await brokenTopicGuarantees(cluster.world.services.pool, told, stage.seen, play.subscribers);
      return [...broken, ...ofBatches(stage.seen)];
    });
  }
  const stage = new Stage<Sent>(cluster, tenant, batching);
  const play = new Play(stage, told);
  return withAcknowledgements(stage, told, async () => {
    await play.run();
    return [...(await brokenGuarantees(cluster.world.services.pool, told, play.seen)), ...ofBatches(play.seen)];
  });
}

function storiesOf(seed: number): fc.Arbitrary<Story | TopicStory> {
  return fc.noBias<Story | TopicStory>(isAboutTopic(seed) ? topicStory : story);
}

export async function hasBatches(seed: number): Promise<boolean> {
  return (await fc.sample(storiesOf(seed), { seed, numRuns: 1 }))[0]?.batching !== undefined;
}

/**
 * A seed fixes the story, and the servers' own timing varies how it unfolds. A story that fails is shortened for as
 * long as it still fails, within `shrinkSeconds`. The stored invariants are checked when each cluster ends.
 */
export async function* simulate(seeds: number[], shrinkSeconds: number): AsyncGenerator<Failure | undefined> {
  for (let from = 0; from < seeds.length; from += STORIES_PER_CLUSTER) {
    await using cluster = await Cluster.start();
    for (const seed of seeds.slice(from, from + STORIES_PER_CLUSTER)) {
      let failure: Failure | undefined;
      let shrinkUntil = Number.POSITIVE_INFINITY;
      const holds = fc.asyncProperty(storiesOf(seed), async (told) => {
        if (performance.now() >= shrinkUntil) return true;
        const broken = await tell(cluster, told).catch((error: Error) => [`the story could be played: ${error.stack}`]);
        if (broken.length === 0) return true;
        if (!failure) shrinkUntil = performance.now() + shrinkSeconds * 1000;
        failure = { seed, broken, story: told };
        return false;
      });
      // A server that spins for ever would hang the run, and say nothing of which story did it.
      const watchdog = setTimeout(
        () => {
          throw new Error(`Seed ${seed} never came to rest.`);
        },
        (HUNG_SECONDS + shrinkSeconds) * 1000,
      );
      await fc.assert(holds, { seed, numRuns: 1, endOnFailure: shrinkSeconds === 0 }).catch((error: unknown) => {
        if (!failure) throw error;
      });
      clearTimeout(watchdog);
      yield failure;
    }
  }
}

export function describeFailure({ seed, broken, story: { steps, ...setting } }: Failure): string {
  return [`Seed ${seed}`, ...broken, JSON.stringify(setting), ...steps.map((step) => `  ${JSON.stringify(step)}`)].join(
    "\n",
  );
}
