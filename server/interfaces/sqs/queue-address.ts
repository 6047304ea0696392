import { MAIN_MANAGER, Name } from "../../catalog/names.ts";
import type { ManagerRef } from "../../catalog/refs.ts";
import { accountOf, sqsUrlOf } from "../../catalog/sqs-url.ts";
import type { Call } from "./action.ts";
import { quoted } from "./parameter-errors.ts";
import { queueDoesNotExist, SqsError } from "./sqs-error.ts";

export function queueUrl({ origin, scope }: Call, name: string): string {
  return sqsUrlOf(origin, scope.tenantId, name);
}

/** AWS's regions in China and for the US government have ARNs of their own form. */
function partitionOf(region: string): string {
  if (region.startsWith("cn-")) return "aws-cn";
  return region.startsWith("us-gov-") ? "aws-us-gov" : "aws";
}

export function queueArn({ region, scope }: Call, name: string): string {
  return `arn:${partitionOf(region)}:sqs:${region}:${accountOf(scope.tenantId)}:${name}`;
}

/** SQS sees only the main manager's queues. A queue of another account is treated as one that does not exist. */
function refOf({ scope }: Call, account: string | undefined, name: string | undefined): ManagerRef | undefined {
  const own = account === undefined || account === accountOf(scope.tenantId);
  return own && Name.safeParse(name).success ? { name: name as string, manager: MAIN_MANAGER } : undefined;
}

/** What a queue's URL says, whatever its host. SQS takes a bare name too. */
export function addressIn(url: string): { account: string | undefined; name: string | undefined } {
  const [name, account] = url.replace(/\/$/, "").split("/").reverse();
  return { account, name: name?.replaceAll(/%2F/gi, "/").replaceAll("%25", "%") };
}

/** The queue that a URL names. This does not check that the queue exists. */
export function queueOfUrl(call: Call, url: string): ManagerRef {
  const { account, name } = addressIn(url);
  const ref = refOf(call, account, name);
  if (ref) return ref;
  if (!url.startsWith("arn:")) throw queueDoesNotExist();
  const message = `The address ${quoted(url)} is not valid for this endpoint. Give the queue's URL, and not its ARN.`;
  throw new SqsError("InvalidAddress", message);
}

export function queueOfArn(call: Call, arn: string): ManagerRef | undefined {
  const [, account, name] = /^arn:[\w-]+:sqs:[\w-]*:(\d{12}):(.+)$/.exec(arn) ?? [];
  return refOf(call, account, name);
}
