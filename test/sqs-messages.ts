import type {
  Message,
  MessageAttributeValue,
  ReceiveMessageRequest,
  SendMessageRequest,
  SQS,
} from "@aws-sdk/client-sqs";
import type { SqsWorld } from "./sqs.ts";
import { attributesOf, redrivePolicy } from "./sqs-queues.ts";

export function text(StringValue: string, DataType = "String"): MessageAttributeValue {
  return { DataType, StringValue };
}

export function bodiesOf(messages: Message[]): (string | undefined)[] {
  return messages.map(({ Body }) => Body);
}

/** One queue, through AWS's client. */
export class SqsQueue {
  readonly QueueUrl: string;
  readonly #sqs: SQS;

  constructor(sqs: SQS, url: string) {
    this.#sqs = sqs;
    this.QueueUrl = url;
  }

  /** A FIFO queue deduplicates by content. */
  static async create(world: SqsWorld, name: string, attributes: Record<string, string> = {}): Promise<SqsQueue> {
    const fifo = name.endsWith(".fifo") && { FifoQueue: "true", ContentBasedDeduplication: "true" };
    return new SqsQueue(world.sqs, await world.user.createQueue(name, { ...fifo, ...attributes }));
  }

  async asDeadLetterQueue(maxReceiveCount: number): Promise<Record<string, string>> {
    const { QueueArn = "" } = await attributesOf(this.#sqs, this.QueueUrl);
    return { RedrivePolicy: redrivePolicy(QueueArn, maxReceiveCount) };
  }

  send(MessageBody: string, more: Partial<SendMessageRequest> = {}) {
    return this.#sqs.sendMessage({ QueueUrl: this.QueueUrl, MessageBody, ...more });
  }

  /** Each in the group of its first letter. */
  async sendInGroups(...bodies: string[]): Promise<void> {
    for (const body of bodies) await this.send(body, { MessageGroupId: body[0] });
  }

  /** Up to ten, with all their attributes. */
  async receive(more: Partial<ReceiveMessageRequest> = {}): Promise<Message[]> {
    const all = { MaxNumberOfMessages: 10, MessageAttributeNames: ["All"], AttributeNames: ["All" as const] };
    return (await this.#sqs.receiveMessage({ QueueUrl: this.QueueUrl, ...all, ...more })).Messages ?? [];
  }

  delete(message: Partial<Message> | undefined) {
    return this.#sqs.deleteMessage({ QueueUrl: this.QueueUrl, ReceiptHandle: message?.ReceiptHandle });
  }

  hide(message: Message | undefined, VisibilityTimeout: number) {
    const { QueueUrl } = this;
    return this.#sqs.changeMessageVisibility({ QueueUrl, ReceiptHandle: message?.ReceiptHandle, VisibilityTimeout });
  }
}
