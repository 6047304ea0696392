import { randomBytes, randomInt } from "node:crypto";
import { EventEmitter, once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import pg from "pg";
import type { Bench } from "../bench.ts";
import { CUSTOMER } from "../load/endpoints.ts";
import { buildRequest, generate, openConnection, spreadName, type Target } from "../load/generator.ts";
import { readHttp } from "../load/read-http.ts";
import { ANSWER, startReceiver } from "../load/receiver.ts";
import { listen } from "../machine/listen.ts";
import { measureLiveLatency } from "../measures/latency.ts";
import { measurePutToWebhook } from "../measures/rates.ts";
import type { Route } from "../pipelines/pipeline.ts";
import type { Tenant } from "../pipelines/tenant.ts";
import { type Figures, median, type Reading } from "../report/figures.ts";
import { judge, judgeRatios } from "../report/targets.ts";
import { REST_MS, rest } from "./idle-queues.ts";
import type { Result } from "./scenario.ts";

const SAVED_AT_ONCE = 500;
/** Publishes a second while a tenth of the endpoints hang. */
const STEADY_RATE = 500;
/** Long enough for calls to time out, be retried and time out again. */
const HANGING_SECONDS = 40;

/** A receiver that only counts, and can be made to hang. */
interface Sink extends EventEmitter {
  url: string;
  calls: number;
  hangs: boolean;
}

async function startSink(bench: Bench): Promise<Sink> {
  const sink = Object.assign(new EventEmitter(), { url: "", calls: 0, hangs: false });
  const port = await listen(bench.resources, (socket) => {
    const answer = (): void => {
      if (!sink.hangs) socket.write(ANSWER);
      sink.emit(`${++sink.calls}`);
    };
    socket.on("data", readHttp(answer));
  });
  return Object.assign(sink, { url: `http://127.0.0.1:${port}/` });
}

interface Shop {
  tenant: Tenant;
  /** Publishes orders to a customer picked at random. */
  orders: Route;
  /** Gets the invoices and notices. */
  sink: Sink;
  /** Gets the invoices of every tenth customer. */
  tenth: Sink;
}

/** Each customer has a subscription for orders and one for invoices. The first `noticed` also take notices on the second. */
async function openShop(bench: Bench, customers: number, noticed: number): Promise<Shop> {
  const tenant = await bench.freshTenant("customers");
  const [receiver, sink, tenth] = await Promise.all([
    startReceiver(bench.resources),
    startSink(bench),
    startSink(bench),
  ]);
  receiver.secret = `whsec_${randomBytes(24).toString("base64")}`;
  await tenant.call("PUT", "topics/events", {});
  const subscriptionsOf = (index: number): object[] => {
    const customer = spreadName(CUSTOMER, index);
    const subscription = (kind: string, labels: string[], url: string): object => ({
      ...{ name: `${customer}-${kind}`, topic: "events", customer, labels },
      webhook: { url: `${url}${customer}/${kind}`, secret: receiver.secret },
    });
    return [
      subscription("orders", ["order.*"], receiver.url),
      subscription(
        "invoices",
        ["invoice.*", ...(index < noticed ? ["notice"] : [])],
        (index % 5 === 0 ? tenth : sink).url,
      ),
    ];
  };
  for (let from = 0; from < customers; from += SAVED_AT_ONCE / 2) {
    const indexes = Array.from({ length: Math.min(SAVED_AT_ONCE / 2, customers - from) }, (_, at) => from + at);
    await tenant.call("POST", "customers", { customers: indexes.map((at) => ({ name: spreadName(CUSTOMER, at) })) });
    await tenant.call("POST", "subscriptions", { subscriptions: indexes.flatMap(subscriptionsOf) });
  }
  const orders: Route = {
    ...tenant.route("events"),
    ...{ path: "/v1/topics/events/messages", query: `?label=order.paid&customer=${CUSTOMER}` },
    ...{ ledger: receiver.ledger, pick: () => randomInt(customers) },
  };
  return { tenant, orders, sink, tenth };
}

/** The table of history with its indexes, for each webhook. */
async function historyBytes({ tenant, orders }: Shop): Promise<number> {
  const client = new pg.Client(tenant.installation.databaseUrl);
  await client.connect();
  const { rows } = await client.query("select pg_total_relation_size('event') as bytes").finally(() => client.end());
  return Number(rows[0].bytes) / orders.ledger.issued;
}

/** Evenly, and with no regard to what becomes of them. */
async function trickle(target: Target, perSecond: number, seconds: number): Promise<void> {
  using connection = await openConnection(target, buildRequest(target, {}));
  const start = performance.now();
  for (let sent = 0; sent < perSecond * seconds; sent++) {
    await sleep(Math.max(0, start + (sent * 1000) / perSecond - performance.now()));
    await connection.put();
  }
}

/** The others' latency, while a tenth of the publishes go to the tenth of the endpoints that can hang. */
function besideTenth({ orders }: Shop, customers: number, seconds: number): Promise<Reading> {
  const pick = (): number => 5 * randomInt(Math.ceil(customers / 5));
  const invoices = { ...orders, query: `?label=invoice.sent&customer=${CUSTOMER}`, pick, ledger: undefined };
  return measureLiveLatency(orders, seconds, trickle(invoices, STEADY_RATE / 10, seconds), STEADY_RATE * 0.9);
}

function publishNotice({ orders }: Shop): Promise<number> {
  const target = { ...orders, query: "?label=notice&customer=*", pick: undefined, ledger: undefined };
  return generate(target, { messages: 1, connections: 1 });
}

/** One message for `count` subscriptions, and another tenant's latency until the last has it. */
async function broadcast(shop: Shop, count: number, quiet: Route): Promise<Reading> {
  const { sink, tenth } = shop;
  const ofTenth = Math.ceil(count / 5);
  const arrivals = [once(tenth, `${tenth.calls + ofTenth}`), once(sink, `${sink.calls + count - ofTenth}`)];
  const times = { answerMs: 0, deliveredMs: 0 };
  const publish = async (): Promise<void> => {
    const start = performance.now();
    await publishNotice(shop);
    times.answerMs = performance.now() - start;
    await Promise.all(arrivals);
    times.deliveredMs = performance.now() - start;
  };
  return { ...(await measureLiveLatency(quiet, 0, publish())), ...times };
}

async function plainRoute(tenant: Tenant): Promise<Route> {
  await tenant.addWebhook();
  return tenant.addWatchedQueue("orders");
}

export async function customers(bench: Bench): Promise<Result> {
  const [count, noticed] = [bench.sized(50_000), bench.sized(10_000)];
  const shop = await openShop(bench, count, noticed);
  const plain = await plainRoute(await bench.freshTenant("plain"));
  const quiet = await plainRoute(await shop.tenant.installation.createTenant("quiet"));
  // Most subscriptions have had a call, as in a process that has run for a while.
  await measurePutToWebhook(shop.orders, { messages: 2 * count });
  const figures: Figures = await bench.inTurns(
    { share: 1 },
    {
      plain: (seconds) => measurePutToWebhook(plain, { seconds }),
      "to one customer": (seconds) => measurePutToWebhook(shop.orders, { seconds }),
    },
  );
  const history = await historyBytes(shop);
  Object.assign(
    figures,
    await bench.inTurns(
      { share: 1 },
      {
        "a quiet tenant alone": (seconds) => measureLiveLatency(quiet, seconds),
        "beside a message for many": () => broadcast(shop, noticed, quiet),
      },
    ),
  );
  await sleep(bench.sized(REST_MS));
  const idle = (seconds: number): Promise<Reading> => rest(shop.orders.processes, seconds);
  Object.assign(figures, await bench.inTurns({ share: 2, warmUp: false }, { idle }));
  const seconds = bench.sized(HANGING_SECONDS);
  // A process is slow for a while after a rest, which would flatter what is compared with it.
  await besideTenth(shop, count, seconds / 4);
  figures["none hang"] = [await besideTenth(shop, count, seconds)];
  shop.tenth.hangs = true;
  figures["a tenth hang"] = [await besideTenth(shop, count, seconds)];
  const [besideNotice] = await Promise.all([measureLiveLatency(shop.orders, seconds / 2), publishNotice(shop)]);
  figures["they hang on a message for many"] = [besideNotice];

  return {
    title: `${count.toLocaleString("en-GB")} customers with two subscriptions each`,
    figures,
    verdicts: [
      ...judgeRatios(figures, "to one customer", "rate", { plain: { atLeast: 0.7 } }),
      judge("Bytes of history for a delivery", history, { atMost: 1024 }),
      judge("Idle, % of a core, database included", median(figures, "idle", "corePercent"), { atMost: 2 }),
      ...judgeRatios(figures, "a tenth hang", "p99", { "none hang": { atMost: 2 } }),
      judge("A message for many is answered in, ms", median(figures, "beside a message for many", "answerMs"), {
        atMost: 1000,
      }),
      ...judgeRatios(figures, "beside a message for many", "p99", { "a quiet tenant alone": { atMost: 5 } }),
    ],
  };
}
