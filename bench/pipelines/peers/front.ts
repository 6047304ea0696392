import { hash, randomUUID } from "node:crypto";
import Fastify, { type FastifyInstance } from "fastify";
import { inBatches } from "./in-batches.ts";
import { type Deliver, type FrontSettings, type Message, type Peer, QUEUE } from "./peer.ts";
import { signedWebhooks } from "./signed-webhooks.ts";

const BODY_LIMIT = 8 * 1024 * 1024;
const PATH = `/v1/queues/${QUEUE}`;
/** The most that a quorum queue hands to one consumer. */
const MANY_AT_ONCE = 2000;

/** Runs this process as the HTTP front and worker of one peer, with the same routes as Signalbox. */
export async function serve(open: (storeUrl: string) => Promise<Peer>): Promise<void> {
  const settings: FrontSettings = JSON.parse(String(process.env.FRONT_SETTINGS));
  const peer = await open(settings.storeUrl);
  const app = Fastify({ bodyLimit: BODY_LIMIT });

  const tokenHash = hash("sha256", `Bearer ${settings.token}`);
  app.addHook("onRequest", (request, reply, done) => {
    if (hash("sha256", request.headers.authorization ?? "") === tokenHash) done();
    else reply.code(401).send();
  });
  const putCopies = (message: Message): Promise<unknown> =>
    peer.putMany(settings.webhookUrls.map((_, to) => ({ ...message, to })));
  app.register(async (raw) => addPut(raw, settings.mode === "copies" ? putCopies : peer.put));
  addBatchPut(app, peer);
  if (peer.readers) addReaders(app, peer.readers);

  await startWorker(peer, settings);
  process.once("SIGTERM", () => peer.close().finally(() => process.exit()));
  await app.listen({ host: "127.0.0.1", port: settings.port });
}

async function startWorker(peer: Peer, { mode, webhookUrls, secret }: FrontSettings): Promise<unknown> {
  const call = signedWebhooks(webhookUrls, secret);
  const callOrRetry: Deliver = (message) => call(message).catch(() => peer.putForLater(message));
  const callAll: Deliver = (message) => Promise.all(webhookUrls.map((_, to) => callOrRetry({ ...message, to })));
  if (mode === "deliver" || mode === "copies") return peer.deliverSideBySide(call);
  if (mode === "calls") return peer.deliverSideBySide(callAll);
  if (mode === "batched") return peer.deliverSideBySide(inBatches(call), MANY_AT_ONCE);
  if (mode === "internet") return peer.deliverSideBySide(callOrRetry, MANY_AT_ONCE);
  return mode === "serialized" && peer.deliverOneAtATime?.(call);
}

function addPut(app: FastifyInstance, put: Peer["put"]): void {
  app.removeAllContentTypeParsers();
  app.addContentTypeParser("*", { parseAs: "buffer" }, (_request, body, done) => done(null, body));
  app.post<{ Body: Buffer; Querystring: { customer?: string } }>(`${PATH}/messages`, async ({ body, query }, reply) => {
    const id = randomUUID();
    await put({ id, body, to: query.customer ? Number(query.customer.slice("c-".length)) : undefined });
    reply.code(201);
    return { id };
  });
}

function addBatchPut(app: FastifyInstance, peer: Peer): void {
  app.post<{ Body: { messages: { body: string }[] } }>(`${PATH}/messages/batch`, async (request, reply) => {
    const messages = request.body.messages.map(({ body }) => ({ id: randomUUID(), body }));
    await peer.putMany(messages);
    reply.code(201);
    return { ids: messages.map(({ id }) => id) };
  });
}

function addReaders(app: FastifyInstance, readers: NonNullable<Peer["readers"]>): void {
  app.post<{ Body: { max: number } }>(`${PATH}/receive`, async (request) => ({
    messages: await readers.receive(request.body.max),
  }));
  app.post<{ Body: { receipts: string[] } }>(`${PATH}/ack`, async (request) => {
    await readers.ack(request.body.receipts);
    return {};
  });
}
