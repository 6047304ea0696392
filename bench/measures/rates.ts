import { generate, type Load } from "../load/generator.ts";
import type { Processes, Route } from "../pipelines/pipeline.ts";
import type { Tenant } from "../pipelines/tenant.ts";
import type { Reading } from "../report/figures.ts";
import { startCpuMeter } from "./cpu-meter.ts";

type Rate = Reading & { rate: number };

/** Times `work`, which returns how many messages it moved. */
export async function measureRate(processes: Processes, work: () => Promise<number>): Promise<Rate> {
  const cpu = startCpuMeter(processes);
  const start = performance.now();
  const messages = await work();
  return { rate: (messages * 1000) / (performance.now() - start), ...cpu(messages) };
}

/** From the first put to the last webhook: answering puts quickly and delivering later gains nothing. */
export function measurePutToWebhook(route: Route, load: Load): Promise<Rate> {
  return measureRate(route.processes, async () => {
    const messages = await generate(route, load);
    await route.ledger.settle();
    return messages * route.ledger.copies;
  });
}

let queuesMade = 0;

/** Puts alone, on a new queue that nothing reads. */
export async function measurePuts(tenant: Tenant, load: Load): Promise<Rate> {
  const target = await tenant.addQueue(`unread-${++queuesMade}`);
  let messages = 0;
  const reading = await measureRate(tenant.installation.processes, async () => {
    messages = await generate(target, load);
    return messages;
  });
  await tenant.expectDepth(target.queue, messages);
  return reading;
}
