import { SqsUser } from "../sqs.ts";
import type { Numbered, Stage } from "./stage.ts";

interface Handled {
  Body: string;
  ReceiptHandle: string;
}

/** A reader of one queue through SQS. It keeps every handle that it has had, so it also uses them late, and twice. */
export class SqsReader<Sent extends Numbered> {
  /** The numbers of those that were received by a request that began after their delete had been answered. */
  readonly cameBack: number[] = [];
  readonly #stage: Stage<Sent>;
  readonly #queue: string;
  readonly #key: SqsUser["key"];
  readonly #users = new Map<string, SqsUser>();
  readonly #handled: Handled[] = [];
  readonly #deleted = new Set<string>();
  #receives = 0;

  constructor(stage: Stage<Sent>, queue: string, { accessKeyId, secretAccessKey }: SqsUser["key"]) {
    this.#stage = stage;
    this.#queue = queue;
    this.#key = { accessKeyId, secretAccessKey };
  }

  /** Every third has the attempt id of the one before it. */
  async receive(via: number, max: number, seconds: number): Promise<void> {
    const { sent, complaints } = this.#stage.seen;
    const deleted = new Set(this.#deleted);
    const answer = await this.#ask(via, "ReceiveMessage", {
      MaxNumberOfMessages: Math.min(max, 10),
      VisibilityTimeout: seconds,
      ReceiveRequestAttemptId: `${Math.floor((this.#receives++ * 2) / 3)}`,
    });
    // An erased message has no body, and so no number.
    const messages = (answer?.Messages ?? []).filter(({ Body }) => Body);
    this.#handled.unshift(...messages);
    const numbers = messages.map(({ Body }) => Number(Body));
    this.cameBack.push(...numbers.filter((number) => deleted.has(`${number}`)));
    if (new Set(numbers).size < numbers.length) complaints.push("one receive gave a message twice");
    const groups = numbers.map((number) => sent[number]?.group);
    if (groups.some((group, at) => group && groups[at - 1] !== group && groups.indexOf(group) < at))
      complaints.push("a run was not given together");
  }

  async delete(via: number, pick: number): Promise<void> {
    const { Body, ReceiptHandle } = this.#pick(pick) ?? {};
    if (Body && (await this.#ask(via, "DeleteMessage", { ReceiptHandle }))) this.#deleted.add(Body);
  }

  async changeVisibility(via: number, pick: number): Promise<void> {
    const { ReceiptHandle } = this.#pick(pick) ?? {};
    const VisibilityTimeout = [0, 0, 1, 5][Math.floor(pick / 25)];
    if (ReceiptHandle) await this.#ask(via, "ChangeMessageVisibility", { ReceiptHandle, VisibilityTimeout });
  }

  /** One of the latest. */
  #pick(pick: number): Handled | undefined {
    return this.#handled[pick % Math.min(this.#handled.length, 6)];
  }

  async #ask(via: number, action: string, input: object): Promise<{ Messages?: Handled[] } | undefined> {
    const { clients, cluster, seen } = this.#stage;
    const url = clients[via]?.url as string;
    const user = this.#users.get(url) ?? new SqsUser(url, cluster.world.clock, this.#key);
    this.#users.set(url, user);
    const answer = await user.raw("json", action, { QueueUrl: this.#queue, ...input }).catch(() => undefined);
    if (answer?.status === 500 && !seen.killed) seen.complaints.push(`${action} answered 500`);
    return answer?.status === 200 ? JSON.parse(answer.text || "{}") : undefined;
  }
}
