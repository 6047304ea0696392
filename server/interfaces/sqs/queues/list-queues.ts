import { pageOf } from "../../../catalog/listing.ts";
import { MAIN_MANAGER } from "../../../catalog/names.ts";
import { queueUrl } from "../queue-address.ts";
import { SqsError } from "../sqs-error.ts";
import { behindAlias, maySee, type Queue, type QueueCall } from "./find-queue.ts";
import { requireWithin } from "./refusals.ts";

const MOST_LISTED = 1000;

export interface Paging {
  MaxResults?: number;
  NextToken?: string;
}

/**
 * Lists only ordinary local queues and their aliases. System queues are left out, since some programs purge or delete
 * every queue that they find.
 */
function isListed({ scope, catalog }: QueueCall, queue: Queue): boolean {
  const holder = behindAlias(catalog, queue);
  const ordinary = [queue, holder].every((it) => !it.name.startsWith("SYSTEM.") && maySee(scope, it));
  return ordinary && holder.settings.type === "local";
}

function cursorIn(token: string): string {
  const cursor = Buffer.from(token, "base64url").toString();
  if (cursor.endsWith(`@${MAIN_MANAGER}`)) return cursor;
  throw new SqsError("InvalidParameterValue", "Invalid NextToken value.");
}

/** As in SQS, only a request with MaxResults is told of a next page. */
export function listQueues(
  call: QueueCall,
  { MaxResults, NextToken }: Paging,
  wanted: (queue: Queue) => boolean,
): { urls: string[]; NextToken?: string } {
  requireWithin("MaxResults", MaxResults, MOST_LISTED);
  const page = { manager: MAIN_MANAGER, limit: MaxResults ?? MOST_LISTED, cursor: NextToken && cursorIn(NextToken) };
  const { items, nextCursor } = pageOf(call.catalog, "queue", page, (it) => wanted(it) && isListed(call, it));
  return {
    urls: items.map(({ name }) => queueUrl(call, name)),
    NextToken: MaxResults && nextCursor ? Buffer.from(nextCursor).toString("base64url") : undefined,
  };
}
