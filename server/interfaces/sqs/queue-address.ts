import { MAIN_MANAGER, Name } from "../../catalog/names.ts";
import type { ManagerRef } from "../../catalog/refs.ts";
import { accountOf, sqsUrlOf } from "../../catalog/sqs-url.ts";
import type { Call } from "./action.ts";
import { queueDoesNotExist } from "./sqs-error.ts";

export function queueUrl({ origin, scope }: Call, name: string): string {
  return sqsUrlOf(origin, scope.tenantId, name);
}

export function queueArn({ region, scope }: Call, name: string): string {
  return `arn:aws:sqs:${region}:${accountOf(scope.tenantId)}:${name}`;
}

/** SQS sees the main manager's queues. A name of another account's is as missing as one that nobody has. */
function refOf({ scope }: Call, account: string | undefined, name: string | undefined): ManagerRef | undefined {
  const own = account === undefined || account === accountOf(scope.tenantId);
  return own && Name.safeParse(name).success ? { name: name as string, manager: MAIN_MANAGER } : undefined;
}

/** What a queue's URL says, whatever its host. SQS takes a bare name too. */
export function addressIn(url: string): { account: string | undefined; name: string | undefined } {
  const [name, account] = url.replace(/\/$/, "").split("/").reverse();
  return { account, name: name?.replaceAll(/%2F/gi, "/").replaceAll("%25", "%") };
}

/** Whether the queue exists is not looked at. */
export function queueOfUrl(call: Call, url: string): ManagerRef {
  const { account, name } = addressIn(url);
  const ref = refOf(call, account, name);
  if (!ref) throw queueDoesNotExist();
  return ref;
}

export function queueOfArn(call: Call, arn: string): ManagerRef | undefined {
  const [, account, name] = /^arn:[\w-]+:sqs:[\w-]*:(\d{12}):(.+)$/.exec(arn) ?? [];
  return refOf(call, account, name);
}
