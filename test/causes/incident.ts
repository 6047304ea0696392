import type { Fix } from "../../components/timeline/timeline-data.ts";
import type { Kind } from "../../server/history/causes/cause.ts";
import type { WebhookTrigger } from "../tenant-client.ts";
import type { World } from "../world.ts";

type Message = Parameters<World["put"]>[1];

/** One incident's corner of a shared world. Its queue, trigger, rule and endpoint are all called `q`. */
export class Scene {
  readonly world: World;
  readonly q: string;
  /** What the receiver answers to this scene's calls, in turn. The last answer stays. */
  answers: (number | "hold")[] = [200];

  constructor(world: World, q: string) {
    this.world = world;
    this.q = q;
  }

  get api(): World["api"] {
    return this.world.api;
  }

  /** A queue with a webhook trigger, whose failures are retried after an hour. */
  async hook({ endpoint, ...trigger }: Partial<WebhookTrigger> = {}, ...answers: Scene["answers"]): Promise<void> {
    if (answers.length > 0) this.answers = answers;
    await this.world.webhookTrigger({
      queue: this.q,
      endpoint: { retry: { delaysSeconds: [3600] }, ...endpoint },
      ...trigger,
    });
  }

  /** A queue whose one rule has this action. */
  async act(action: Parameters<World["api"]["rules"]["put"]["mutate"]>[0]["action"]): Promise<void> {
    const { q: name } = this;
    await this.world.queue(name);
    await this.api.rules.put.mutate({ name, action });
    await this.api.triggers.put.mutate({ name, queue: name, rules: [name] });
  }

  /** Gives the id of the last message, once all that follows from the put has happened. */
  async put(...messages: Message[]): Promise<string> {
    return this.putTo(this.q, ...messages);
  }

  async putTo(address: string, ...messages: Message[]): Promise<string> {
    const ids = await this.world.put(address, ...(messages.length > 0 ? messages : ['{"total":7}']));
    await this.world.runUntilIdle();
    return ids.at(-1) as string;
  }

  /** Takes what waits on an initiation queue as a monitor would, and reports how its program ended. */
  async runProgram(name: string, exitCode: number): Promise<void> {
    for (const { receipt } of await this.world.receive(name))
      await this.api.triggering.runEnded.mutate({
        name,
        receipt,
        host: "box",
        outcome: exitCode ? "failed" : "succeeded",
        exitCode,
      });
    await this.world.runUntilIdle();
  }
}

export interface Incident {
  way: string;
  /** Gives the id of the message that the complaint is about. */
  stage(scene: Scene): Promise<string>;
  kind: Kind;
  /** With Q for the scene's name, TIME for a time and ID for a message's id. */
  sentence: string;
  fixes: Fix["type"][];
  /** What a person does first, on the page that a fix opens or at the receiver. */
  byHand?(scene: Scene): Promise<unknown>;
  /** What the consumer does once the buttons have been pressed. */
  consume?(scene: Scene): Promise<unknown>;
  /** Nothing is to be delivered, or it has been. */
  final?: true;
}

/** Stages a webhook trigger, and puts these messages. */
export function hooked(
  trigger: Parameters<Scene["hook"]>[0],
  answers: Scene["answers"] = [],
  ...messages: Parameters<Scene["put"]>
) {
  return (scene: Scene) => scene.hook(trigger, ...answers).then(() => scene.put(...messages));
}

/** Stages something, and then does more to it. */
export function followedBy(
  stage: Incident["stage"],
  more: (scene: Scene, id: string) => Promise<unknown>,
): Incident["stage"] {
  return async (scene) => {
    const id = await stage(scene);
    await more(scene, id);
    await scene.world.runUntilIdle();
    return id;
  };
}
