import type { Statement } from "../../platform/database.ts";
import { rowsOf } from "../../platform/database.ts";
import { touchQueue } from "../commit/operation.ts";
import type { Engine } from "../engine.ts";

const queuesWithArrivals: Statement = {
  name: "queues-with-arrivals",
  text: "select distinct queue_id as id from arrival where tenant_id = $1",
};

/**
 * Takes in the tenant's arrival rows, so that every answered put has a delivery. For code that reads outside a commit.
 */
export async function awaitArrivals({ enginePool, committer }: Engine, tenantId: number): Promise<void> {
  const queues = await rowsOf<{ id: number }>(enginePool, queuesWithArrivals, [tenantId]);
  await Promise.all(
    queues.map(({ id }) => {
      committer.expectArrivals(id);
      return committer.commit(touchQueue({ tenantId, id }));
    }),
  );
}
