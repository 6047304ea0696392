/**
 * A queue as the manual describes it, with none of the engine's machinery: a list of messages, each in one place.
 * A message's body is its number, and says whether the rule matches it and how many calls it fails.
 */
export interface ModelMessage {
  body: string;
  priority: number;
  group?: string;
  matches: boolean;
  failuresLeft: number;
  attempts: number;
  backouts: number;
  notBefore: number;
  expiresAt: number;
  leasedUntil?: number;
  retryAt?: number;
  /** The trigger has begun it and waits for `retryAt`. */
  resting?: boolean;
  /** The trigger has looked at it and left it for readers. */
  unmatched: boolean;
  place: "queue" | "dead" | "consumed";
}

export const RETRY_SECONDS = 10;
export const RETRIES = 2;
export const BACKOUT_THRESHOLD = 3;

export class QueueModel {
  readonly messages: ModelMessage[] = [];
  /** The bodies of the webhook calls, in order. */
  readonly calls: string[] = [];
  now = 0;
  trigger: "off" | "parallel" | "serialized" = "off";
  /** The message that a serialized trigger has begun. */
  #head: ModelMessage | undefined;

  get waiting(): ModelMessage[] {
    return this.messages.filter(({ place }) => place === "queue");
  }

  setTrigger(trigger: QueueModel["trigger"]): void {
    if (trigger === this.trigger) return;
    this.trigger = trigger;
    this.#head = undefined;
    for (const message of this.waiting) message.resting = false;
  }

  receive(max: number, leaseSeconds: number): ModelMessage[] {
    const taken = this.#ready((message) => !this.#withTrigger(message)).slice(0, max);
    for (const message of taken) message.leasedUntil = this.now + leaseSeconds;
    return taken;
  }

  backOut(message: ModelMessage): void {
    message.leasedUntil = undefined;
    if (++message.backouts >= BACKOUT_THRESHOLD) message.place = "dead";
  }

  /** Does all that is due. */
  settle(): void {
    for (const message of this.waiting) {
      if ((message.leasedUntil ?? Number.POSITIVE_INFINITY) <= this.now) this.backOut(message);
      if (message.leasedUntil === undefined && message.expiresAt <= this.now) message.place = "dead";
    }
    for (let next = this.#nextForTrigger(); next; next = this.#nextForTrigger()) this.#act(next);
  }

  #withTrigger(message: ModelMessage): boolean {
    return this.trigger !== "off" && !message.unmatched && message.leasedUntil === undefined;
  }

  /** Of those on one side: each group's head, if it is neither leased nor waiting for a time, by priority. */
  #ready(onSide: (message: ModelMessage) => boolean): ModelMessage[] {
    const side = this.waiting.filter(onSide);
    const headOf = (message: ModelMessage): ModelMessage | undefined => {
      const members = side.filter(({ group }) => group === message.group);
      return members.find(({ leasedUntil }) => leasedUntil !== undefined) ?? members[0];
    };
    const heads = side.filter((message) => !message.group || headOf(message) === message);
    return heads
      .filter(({ leasedUntil, notBefore }) => leasedUntil === undefined && notBefore <= this.now)
      .sort((a, b) => b.priority - a.priority);
  }

  #nextForTrigger(): ModelMessage | undefined {
    // A reader had these before the trigger was enabled, and may give them back.
    const out = this.waiting.filter(({ leasedUntil, unmatched }) => leasedUntil !== undefined && !unmatched);
    const overtakes = (message: ModelMessage): boolean =>
      out.some(
        (other) =>
          message.group && other.group === message.group && this.waiting.indexOf(other) < this.waiting.indexOf(message),
      );
    const heads = this.#ready((message) => this.#withTrigger(message)).filter((message) => !overtakes(message));
    const ready = heads.filter(({ resting, retryAt = 0 }) => !resting || retryAt <= this.now);
    if (this.#head?.place === "queue") return ready.find((message) => message === this.#head);
    return this.trigger === "serialized" && out.length > 0 ? undefined : ready[0];
  }

  #act(message: ModelMessage): void {
    message.unmatched = !message.matches;
    if (message.unmatched) return;
    if (this.trigger === "serialized") this.#head = message;
    message.resting = true;
    if ((message.retryAt ?? 0) > this.now) return;
    this.calls.push(message.body);
    if (message.failuresLeft-- <= 0) message.place = "consumed";
    else if (++message.attempts > RETRIES) message.place = "dead";
    else message.retryAt = this.now + RETRY_SECONDS;
  }
}
