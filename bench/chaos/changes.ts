import { setTimeout as sleep } from "node:timers/promises";
import { chance, pick } from "./random.ts";
import type { Patch, Stream, WebhookAt } from "./stream.ts";
import { rulesOf } from "./streams.ts";
import { PAUSED_AT_TIMES, topicChanges } from "./topic.ts";
import type { Traffic } from "./traffic.ts";

/** This many sequences of changes go on side by side, each with about four changes a second. */
const ROUNDS_AT_ONCE = 3;

/** Sequences of changes that alter no message's rightful outcome, and leave the stream running at their end. */
function sequencesFor(stream: Stream, serial: number): Patch[][] {
  const { name } = stream;
  const enabled = (value: boolean): Patch => [`triggers/${name}`, { enabled: value }];
  const paused = (value: boolean): Patch => [`endpoints/${name}`, { paused: value }];
  const rules = (list: string[]): Patch => [`triggers/${name}`, { rules: list }];
  const edits: Patch[][] = [
    [[`rules/${name}`, { conditions: [`json.n >= -${serial}`] }]],
    [[`rules/${name}`, { description: `Change ${serial}` }]],
    [[`queues/${name}`, { maxDepth: 5_000_000 + serial }]],
    [rules(["never", ...rulesOf(stream)]), rules(rulesOf(stream))],
    [paused(true), paused(false)],
  ];
  // While a peek trigger is disabled, a reader may rightly take a message that the trigger then never sees.
  if (stream.trigger?.processing === "peek") return edits;
  const switches = [
    [enabled(false), enabled(true)],
    [paused(true), enabled(false), enabled(true), paused(false)],
  ];
  return [...edits, ...switches, ...switches];
}

/** Changes the settings of the streams several times a second, as an impatient operator might. */
export class Changes {
  count = 0;
  readonly #traffic: Traffic;
  readonly #streams: Stream[];
  readonly #seed: number;
  readonly #webhookAt: WebhookAt;
  #serial = 0;
  #rounds: Promise<void>[] = [];
  #running = false;

  constructor(traffic: Traffic, streams: Stream[], seed: number, webhookAt: WebhookAt) {
    this.#traffic = traffic;
    this.#streams = streams.filter(({ trigger, subscribers }) => trigger || subscribers);
    this.#webhookAt = webhookAt;
    this.#seed = seed;
  }

  start(): void {
    if (this.#streams.length === 0) return;
    this.#running = true;
    // Streams with a backlog or with slow calls get a round of their own, since a change is likelier to harm them.
    const delicate = this.#streams.filter(({ burst, answerMs, command }) => (burst && !command) || answerMs);
    const shared = Array.from({ length: ROUNDS_AT_ONCE - 1 }, () => this.#streams);
    this.#rounds = [...shared, delicate].filter(({ length }) => length > 0).map((among) => this.#goRound(among));
  }

  async stop(): Promise<void> {
    this.#running = false;
    await Promise.all(this.#rounds);
  }

  /** A failover can lose the end of a sequence, and a request that timed out can be applied after a later one. */
  async restore(): Promise<void> {
    for (const name of this.#streams.some(({ subscribers }) => subscribers) ? PAUSED_AT_TIMES : []) {
      const subscription = await this.#traffic.send<{ webhook: { paused: boolean } }>("GET", `subscriptions/${name}`);
      if (subscription?.webhook.paused)
        await this.#traffic.send("PATCH", `subscriptions/${name}`, { webhook: { paused: false } });
    }
    for (const { name } of this.#streams.filter(({ trigger }) => trigger)) {
      const trigger = await this.#traffic.send<{ enabled: boolean }>("GET", `triggers/${name}`);
      if (!trigger?.enabled) await this.#traffic.send("PATCH", `triggers/${name}`, { enabled: true });
      const endpoint = await this.#traffic.send<{ paused: boolean }>("GET", `endpoints/${name}`);
      if (endpoint?.paused) await this.#traffic.send("PATCH", `endpoints/${name}`, { paused: false });
    }
  }

  async #goRound(among: Stream[]): Promise<void> {
    while (this.#running && !this.#traffic.stopped) {
      const serial = ++this.#serial;
      const roll = (what: string): number => chance(this.#seed, what, serial);
      const stream = pick(among, roll("stream"));
      const sequences = stream.subscribers ? topicChanges(serial, this.#webhookAt) : sequencesFor(stream, serial);
      for (const [step, [path, settings, method = "PATCH"]] of pick(sequences, roll("change")).entries()) {
        await this.#traffic.send(method, path, settings);
        this.count++;
        await sleep(roll(`pause ${step}`) * 500);
      }
    }
  }
}
