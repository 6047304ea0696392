import { subscribe } from "node:diagnostics_channel";
import type { FastifyInstance, onSendAsyncHookHandler } from "fastify";
import type { Config } from "../../server/platform/config.ts";
import type { FromChild, ToChild } from "./child.ts";
import { mergeMetrics } from "./merge-metrics.ts";

/** Asks for the figures of one process alone. */
const OWN_ONLY = "signalbox-own-metrics";
/** Longer than a process waits for the database, and shorter than Prometheus waits for a scrape. */
const PATIENCE_MS = 7000;

interface Scrape {
  texts: Map<number, string>;
  expected: number;
  done(): void;
}

/** A scrape reaches any one of the processes behind a port, so that one answers for all. Call it before `serve`. */
export function shareMetrics(number: number, { metricsToken }: Config, tell: (message: FromChild) => unknown): void {
  const scrapes = new Map<number, Scrape>();
  let lastScrape = 0;

  const addOthers: onSendAsyncHookHandler = async (request, reply, own) => {
    if (reply.statusCode !== 200 || request.headers[OWN_ONLY]) return own;
    const scrape = ++lastScrape;
    const texts = new Map([[number, `${own}`]]);
    const { promise, resolve } = Promise.withResolvers<void>();
    scrapes.set(scrape, { texts, expected: Number.POSITIVE_INFINITY, done: resolve });
    // A process that is frozen or has just died is left out.
    const timer = setTimeout(resolve, PATIENCE_MS);
    tell({ type: "gatherMetrics", scrape });
    await promise;
    clearTimeout(timer);
    scrapes.delete(scrape);
    return mergeMetrics(texts);
  };

  async function answer(http: FastifyInstance, scrape: number, to: number): Promise<void> {
    const headers = { authorization: `Bearer ${metricsToken}`, [OWN_ONLY]: "true" };
    // A server that is stopping refuses.
    const response = await http.inject({ url: "/metrics", headers }).catch(() => undefined);
    tell({ type: "metrics", scrape, to, text: response?.statusCode === 200 ? response.body : "" });
  }

  function hear(http: FastifyInstance, message: ToChild): void {
    if (message.type === "giveMetrics") void answer(http, message.scrape, message.from);
    if (message.type !== "metrics" && message.type !== "metricsComing") return;
    const scrape = scrapes.get(message.scrape);
    if (!scrape) return;
    if (message.type === "metrics") scrape.texts.set(message.from, message.text);
    else scrape.expected = message.count + 1;
    if (scrape.texts.size >= scrape.expected) scrape.done();
  }

  subscribe("fastify.initialization", (created) => {
    const { fastify: http } = created as { fastify: FastifyInstance };
    http.addHook("onRoute", (route) => {
      if (route.url === "/metrics" && route.method === "GET") route.onSend = [route.onSend ?? [], addOthers].flat();
    });
    process.on("message", (message: ToChild) => hear(http, message));
  });
}
