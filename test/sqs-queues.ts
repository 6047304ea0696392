import type { QueueAttributeName, SQS } from "@aws-sdk/client-sqs";

export async function attributesOf(sqs: SQS, QueueUrl: string): Promise<Partial<Record<QueueAttributeName, string>>> {
  return (await sqs.getQueueAttributes({ QueueUrl, AttributeNames: ["All"] })).Attributes ?? {};
}

/** Visible, in flight and delayed. */
export async function countsOf(sqs: SQS, url: string): Promise<number[]> {
  const attributes = await attributesOf(sqs, url);
  return (["", "NotVisible", "Delayed"] as const).map((it) => Number(attributes[`ApproximateNumberOfMessages${it}`]));
}

export function redrivePolicy(deadLetterTargetArn: string, maxReceiveCount: number | string): string {
  return JSON.stringify({ deadLetterTargetArn, maxReceiveCount });
}

/** The name and message of the error that AWS's client throws. */
export function failure(call: Promise<unknown>): Promise<string> {
  return call.then(
    () => "It succeeded.",
    ({ name, message }: Error) => `${name}: ${message}`,
  );
}
