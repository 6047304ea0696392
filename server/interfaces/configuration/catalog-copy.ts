import { Catalog, type TenantFacts } from "../../catalog/catalog.ts";
import type { Definition, Entry } from "../../catalog/kinds.ts";
import type { Caller } from "../../engine/caller.ts";
import { OneAtATimeEach } from "../../platform/one-at-a-time.ts";
import type { ThreadTask } from "../../platform/threads.ts";
import { jsonBlob } from "../api/json-blob.ts";

/** About 200 queues. Work on so few takes a few milliseconds, and starting a thread takes hundreds. */
const LIGHT_BYTES = 128 * 1024;

/** Some or all of a tenant's settings, in a form that costs the event loop little to hand to a thread. */
export interface CatalogCopy {
  tenantId: number;
  tenant: TenantFacts;
  definitions: Blob;
}

/** A copy can take 50 MB, so a tenant's requests wait without one. */
const lines = new OneAtATimeEach<Catalog>();

/** An entry of a draft is given as it would be once saved, so that a dry run is judged by the same code as a real one. */
function* definitionsOf(lists: Entry[][], stored: Catalog): Generator<Entry> {
  let id = 0;
  for (const entries of lists) {
    for (const entry of entries) {
      if ("id" in entry) yield entry;
      else {
        const unsaved = { id: --id, tenantId: stored.tenantId, revision: 1, createdVersion: 0, updatedAt: 0 };
        yield { ...(stored.find(entry.kind, entry.name, entry.manager) ?? unsaved), ...entry, deleted: false } as Entry;
      }
    }
  }
}

/** Runs the task on a copy of the entries: in a thread, unless both they and the rest of its input are light. */
export function runOnCopy<Input, Output>(
  { services, catalog }: Caller,
  task: ThreadTask<Input & { copy: CatalogCopy }, Output>,
  entries: () => Entry[][],
  input: Input,
  inputIsLight = true,
): Promise<Output> {
  return lines.run(catalog, async () => {
    const { tenantId, tenant } = catalog;
    const definitions = await jsonBlob(definitionsOf(entries(), catalog), 1);
    const whole = { ...input, copy: { tenantId, tenant, definitions } };
    return inputIsLight && definitions.size <= LIGHT_BYTES
      ? task.run(whole)
      : services.threads.run(tenantId, task, whole);
  });
}

export async function catalogFrom({ tenantId, tenant, definitions }: CatalogCopy): Promise<Catalog> {
  const catalog = new Catalog(tenantId);
  catalog.advance(tenant, JSON.parse(await definitions.text()) as Definition[]);
  return catalog;
}
