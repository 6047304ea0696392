import type { Statement } from "../../platform/database.ts";
import { rowsOf } from "../../platform/database.ts";
import { touchQueue } from "../commit/operation.ts";
import type { Engine } from "../engine.ts";

const queuesWithArrivals: Statement = {
  name: "queues-with-arrivals",
  text: "select distinct queue_id as id from arrival where tenant_id = $1",
};

/** For whoever reads a tenant's deliveries outside a commit: afterwards, every put that was answered has one. */
export async function awaitArrivals({ enginePool, committer }: Engine, tenantId: number): Promise<void> {
  const queues = await rowsOf<{ id: number }>(enginePool, queuesWithArrivals, [tenantId]);
  await Promise.all(
    queues.map(({ id }) => {
      committer.expectArrivals(id);
      return committer.commit(touchQueue({ tenantId, id }));
    }),
  );
}
