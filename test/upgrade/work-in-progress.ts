import { setTimeout as sleep } from "node:timers/promises";
import type { CuttingProxy } from "../cutting-proxy.ts";
import { addManagers, pair } from "../links.ts";
import type { TenantClient } from "../tenant-client.ts";
import type { Notes } from "./fixture.ts";

type Message = Exclude<Parameters<TenantClient["put"]>[1], string> & { body: string };
type Work = Pick<Notes, "ids" | "receipts" | "jobId" | "channelCredential" | "signingSecret">;

/** Every wait is long enough to outlast the making of the fixture. The test moves its clock past them. */
const WAIT_SECONDS = 600;
const retry = { delaysSeconds: [WAIT_SECONDS, WAIT_SECONDS] };
/** The paths, or paths and bodies, that the receiver answers with 500. */
const FAILING = ["/mail", "/ship", "/notify", "/grouped a1", "/serial s1", "/watched retried", "/refund", "/start"];

/** Uses the old release through its API, until it holds one of each kind of unfinished work. */
export async function leaveWorkInProgress(shop: TenantClient, depot: TenantClient, proxy: CuttingProxy): Promise<Work> {
  const { api, receiver } = shop;
  const ids: Work["ids"] = {};
  receiver.respond = ({ path, text }) => (FAILING.some((call) => `${path} ${text}`.startsWith(call)) ? 500 : 200);

  async function put(queue: string, ...given: (string | Message)[]): Promise<void> {
    for (const message of given)
      [ids[typeof message === "string" ? message : message.body] = ""] = await shop.put(queue, message);
  }
  async function until(body: string, type: string, times = 1): Promise<void> {
    const { events } = await api.tracing.timeline.query({ id: ids[body] as string });
    if (events.filter((event) => event.type === type).length < times)
      await sleep(20).then(() => until(body, type, times));
  }
  async function addWebhookRules(names: string[], policy = retry): Promise<void> {
    for (const name of names) {
      await api.endpoints.put.mutate({ name, url: `${receiver.url}/${name}`, retry: policy });
      await api.rules.put.mutate({ name, action: { type: "webhook", endpoint: name } });
    }
  }
  const queues = "orders audit payments receipts refunds inbox expiring letters init starts keyed";
  for (const name of queues.split(" ")) await shop.queue(name);

  // Two triggers, each with actions that have finished and one that waits for a retry.
  await addWebhookRules(["bill", "mail", "reserve", "ship"]);
  await api.rules.put.mutate({ name: "audit", action: { type: "forward", queues: ["audit"] } });
  await api.triggers.put.mutate({ name: "billing", queue: "orders", rules: ["bill", "mail", "audit"] });
  await api.triggers.put.mutate({ name: "stock", queue: "orders", rules: ["ship", "reserve"] });
  await put("orders", "order1", "order2");
  for (const body of ["order1", "order2"]) await until(body, "attempt", 4);

  // A transaction that was rolled back, with a message behind it.
  await addWebhookRules(["charge", "notify"]);
  await api.rules.put.mutate({ name: "receipt", action: { type: "forward", queues: ["receipts"] } });
  const rules = ["receipt", "charge", "notify"];
  await api.triggers.put.mutate({ name: "payments", queue: "payments", processing: "transactional", rules });
  await put("payments", "payment1", "payment2");
  await until("payment1", "backedOut");

  // Parked on a paused endpoint.
  const { secret = "" } = await shop.webhookTrigger({ queue: "parked", endpoint: { paused: true } });
  await put("parked", ...["p1", "p2", "p3"].map((body) => ({ body, group: "p" })), "parked alone");
  await put("parked", { body: "parked too long", ttlSeconds: WAIT_SECONDS });
  await until("parked too long", "waiting");

  // A group and a serialized queue whose first messages have failed.
  await shop.webhookTrigger({ queue: "grouped", endpoint: { retry } });
  await put("grouped", ...["a1", "b1", "a2", "a3"].map((body, priority) => ({ body, priority, group: body[0] })));
  await until("a1", "attempt").then(() => until("b1", "consumed"));
  await shop.webhookTrigger({ queue: "serial", serialized: true, endpoint: { retry } });
  await put("serial", "s1").then(() => until("s1", "attempt"));
  await put("serial", "s2", { body: "s3 urgent", priority: 9 });

  // Leases: one that is acked after the upgrade, one that runs out, and one that was released with a delay.
  await put("inbox", { body: "leased", group: "l" }, "abandoned", "released");
  const [leased, , released] = await shop.receive("inbox", { leaseSeconds: WAIT_SECONDS });
  await api.readers.release.mutate({ name: "inbox", receipts: [`${released?.receipt}`], delaySeconds: WAIT_SECONDS });
  await put("inbox", { body: "behind the lease", group: "l" }, "ready", { body: "ready and urgent", priority: 9 });

  await shop.webhookTrigger({ queue: "delayed" });
  await put("delayed", { body: "delayed", delaySeconds: WAIT_SECONDS });
  await put("expiring", { body: "expires", ttlSeconds: WAIT_SECONDS }, { body: "lasts", ttlSeconds: 86_400 });

  await shop.webhookTrigger({ queue: "sorted", conditions: ['label == "wanted"'] });
  await put("sorted", "unmatched and read", "unmatched until an edit");
  await until("unmatched until an edit", "unmatched");

  // A peek trigger that has finished with one message, and owes a retry for two, of which a reader has taken one.
  await shop.webhookTrigger({ queue: "watched", processing: "peek", endpoint: { retry } });
  await put("watched", "retried and gone").then(() => until("retried and gone", "attempt"));
  await shop.drain("watched");
  await put("watched", "peeked", "retried and kept");
  await until("peeked", "attempt").then(() => until("retried and kept", "attempt"));

  // Commands: one that a monitor is running, one whose run failed, and two that no monitor has seen.
  const command = { type: "command" as const, initiationQueue: "init", program: "cat", retry };
  await api.rules.put.mutate({ name: "print", action: command });
  await api.triggers.put.mutate({ name: "letters", queue: "letters", rules: ["print"] });
  for (const body of ["running", "run failed", "queued1", "queued2"])
    await put("letters", body).then(() => until(body, "sent"));
  const [running, failed] = await shop.receive("init", { max: 2, leaseSeconds: WAIT_SECONDS });
  const run = { name: "init", host: "old-host" };
  await api.triggering.runStarted.mutate({ ...run, receipt: `${running?.receipt}` });
  await api.triggering.runEnded.mutate({ ...run, receipt: `${failed?.receipt}`, outcome: "failed", exitCode: 3 });

  // Triggering that has fired: for a program, and for an endpoint whose call failed.
  await api.processes.put.mutate({ name: "worker", program: "worker" });
  const triggering = { process: "worker", initiationQueue: "starts" };
  await shop.queue("jobs", { triggering: { ...triggering, type: "first" } });
  await shop.queue("rows", { triggering: { ...triggering, type: "depth", depth: 2, rearm: "manual" } });
  await shop.receive("starts", { waitSeconds: 1 });
  await put("jobs", "job1", "job2").then(() => put("rows", "row1", "row2"));
  await until("job1", "triggerEvent").then(() => until("row2", "triggerEvent"));
  await api.endpoints.put.mutate({ name: "start", url: `${receiver.url}/start`, retry });
  await api.processes.put.mutate({ name: "hook", endpoint: "start" });
  await shop.queue("tasks", { triggering: { type: "every", process: "hook" } });
  await put("tasks", "task").then(() => until("task", "attempt"));

  // A dead letter, one of whose actions had succeeded.
  await addWebhookRules(["credit", "refund"], { delaysSeconds: [] });
  await api.triggers.put.mutate({ name: "refunds", queue: "refunds", rules: ["credit", "refund"] });
  await put("refunds", "dead").then(() => until("dead", "deadLettered"));

  await put("keyed", { body: "keyed", idempotencyKey: "once" });

  // A batch that the receiver has stored, though the sender never heard so, with more messages behind it.
  await addManagers(depot, { DEPOT: null });
  await depot.queue("in", { manager: "DEPOT" });
  const patient = { url: proxy.url, shortRetryInterval: WAIT_SECONDS };
  const { sender, issued } = await pair([shop, "main"], [depot, "DEPOT"], patient);
  await put("in@DEPOT", "crossed").then(() => until("crossed", "transferred"));
  proxy.cut = () => "answer";
  const inDoubt = ["in doubt1", "in doubt2"];
  const batch = await shop.put("in@DEPOT", ...inDoubt);
  for (const [index, body] of inDoubt.entries()) ids[body] = batch[index] as string;
  while ((await api.channels.get.query(sender)).state !== "retrying") await sleep(20);
  await depot.api.queues.get.query({ name: "in", manager: "DEPOT" }).then(({ depth }) => {
    if (depth !== 3) throw new Error("The batch in doubt did not reach the receiver.");
  });
  await put("in@DEPOT", "not sent yet");

  // Last, so that it is still under way when the server stops.
  await shop.queue("bulk", { backoutThreshold: 1 });
  await put("bulk", ...Array.from({ length: 8 }, (_, n) => `bulk${n}`));
  await api.readers.release.mutate({ name: "bulk", receipts: (await shop.receive("bulk")).map((it) => it.receipt) });
  const { job } = await api.recovery.redriveQueue.mutate({ name: "SYSTEM.DEAD.LETTER", origin: "bulk", perSecond: 1 });

  const receipts = { reader: `${leased?.receipt}`, monitor: `${running?.receipt}` };
  return { ids, receipts, jobId: `${job?.id}`, channelCredential: issued.credential, signingSecret: secret };
}
