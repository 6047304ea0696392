import { setTimeout as sleep } from "node:timers/promises";
import { request } from "undici";
import type { Bench, Measure } from "../bench.ts";
import { queueNames } from "../features/settings-features.ts";
import { measureLiveLatency } from "../measures/latency.ts";
import type { Tenant } from "../pipelines/tenant.ts";
import { judgeRatios } from "../report/targets.ts";
import type { Result } from "./scenario.ts";

const XML_CONDITION = "xml.order.total > 100";
const AT_ONCE = 8;

type Load = () => Promise<unknown>;

/** The answer is thrown away unread, since parsing it here would hold up the quiet tenant's measurement. */
async function send(tenant: Tenant, path: string, body?: Buffer, type = "text/plain"): Promise<void> {
  const answer = await request(`${tenant.installation.url}/v1/${path}`, {
    method: body ? "POST" : "GET",
    headers: { authorization: `Bearer ${tenant.token}`, ...(body && { "content-type": type }) },
    body,
  });
  if (answer.statusCode >= 300) throw new Error(`${path} answered ${answer.statusCode}: ${await answer.body.text()}`);
  for await (const _chunk of answer.body);
}

async function xmlLoads(tenant: Tenant, bytes: number): Promise<Record<string, Load>> {
  const line = '<line sku="A-1"><quantity>2</quantity><note>Leave it at the door</note></line>';
  const order = Buffer.from(`<order>${line.repeat(bytes / line.length)}<total>1</total></order>`);
  const fill = async (queue: string): Promise<void> => {
    for (let count = 0; count < AT_ONCE; count++) await send(tenant, `queues/${queue}/messages`, order, "text/xml");
  };
  await tenant.addQueue("searched");
  await fill("searched");
  await tenant.addWebhook();
  await tenant.addRule("xml", XML_CONDITION);
  await tenant.addWatchedQueue("ruled", { trigger: { rules: ["xml"], unmatched: "discard" } });

  const search = `queues/searched/messages?${new URLSearchParams({ filter: XML_CONDITION, bodies: "false" })}`;
  return {
    [`${AT_ONCE} searches of XML`]: () => Promise.all(Array.from({ length: AT_ONCE }, () => send(tenant, search))),
    async "a backlog under an XML rule"(): Promise<void> {
      await tenant.call("PATCH", "triggers/on-ruled", { enabled: false });
      await fill("ruled");
      await tenant.call("PATCH", "triggers/on-ruled", { enabled: true });
      while ((await tenant.depth("ruled")) > 0) await sleep(100);
      await tenant.expectDepth("SYSTEM.DEAD.LETTER", 0);
    },
  };
}

async function settingsLoads(tenant: Tenant, count: number): Promise<Record<string, Load>> {
  const names = queueNames(count);
  await send(tenant, "mqsc", Buffer.from(names.map((name) => `DEFINE QLOCAL('${name}')\n`).join("")));
  await tenant.expectDepth(`${names.at(-1)}`, 0);
  const file = Buffer.from(`version: 1\nqueues:\n${names.map((name) => `  - name: ${name}\n`).join("")}`);
  return {
    "DISPLAY QLOCAL(*) ALL": () => send(tenant, "mqsc", Buffer.from("DISPLAY QLOCAL(*) ALL")),
    "a YAML diff": () => send(tenant, "configuration/diff", file),
  };
}

async function repeat(load: Load, seconds: number): Promise<void> {
  for (const end = performance.now() + seconds * 1000; performance.now() < end; ) await load();
}

export async function costlyNeighbour(bench: Bench): Promise<Result> {
  const [bytes, queues] = [bench.sized(Math.round(3.8 * 2 ** 20)), bench.sized(90_000)];
  const quiet = await bench.freshTenant("signalbox");
  await quiet.addWebhook();
  const route = await quiet.addWatchedQueue("orders");
  const loads = {
    ...(await xmlLoads(await quiet.installation.createTenant("xml"), bytes)),
    ...(await settingsLoads(await quiet.installation.createTenant("queues"), queues)),
  };

  const contenders: Record<string, Measure> = { alone: (seconds) => measureLiveLatency(route, seconds) };
  for (const [name, load] of Object.entries(loads))
    contenders[`beside ${name}`] = (seconds) => measureLiveLatency(route, seconds, repeat(load, seconds));
  await measureLiveLatency(route, bench.settings.seconds / 2);
  // The loads are not warmed up: each takes seconds, and the median passes over a slow first round.
  const figures = await bench.inTurns({ share: 0.6, warmUp: false }, contenders);

  const sizes = `XML bodies of ${bytes.toLocaleString("en-GB")} bytes, or ${queues.toLocaleString("en-GB")} queues`;
  return {
    title: `A quiet tenant's put to webhook, beside one with ${sizes}`,
    figures,
    verdicts: Object.keys(loads).flatMap((name) =>
      judgeRatios(figures, `beside ${name}`, "p99", { alone: { atMost: 5 } }),
    ),
  };
}
