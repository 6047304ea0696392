import { hash, randomUUID } from "node:crypto";
import Fastify, { type FastifyInstance } from "fastify";
import { type FrontSettings, type Peer, QUEUE } from "./peer.ts";
import { signedWebhooks } from "./signed-webhooks.ts";

const BODY_LIMIT = 8 * 1024 * 1024;
const PATH = `/v1/queues/${QUEUE}`;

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
  app.register(async (raw) => addPut(raw, peer));
  addBatchPut(app, peer);
  if (peer.readers) addReaders(app, peer.readers);

  const deliver = signedWebhooks(settings.webhookUrl, settings.secret);
  if (settings.mode === "deliver") await peer.deliverSideBySide(deliver);
  if (settings.mode === "serialized") await peer.deliverOneAtATime?.(deliver);
  process.once("SIGTERM", () => peer.close().finally(() => process.exit()));
  await app.listen({ host: "127.0.0.1", port: settings.port });
}

function addPut(app: FastifyInstance, peer: Peer): void {
  app.removeAllContentTypeParsers();
  app.addContentTypeParser("*", { parseAs: "buffer" }, (_request, body, done) => done(null, body));
  app.post<{ Body: Buffer }>(`${PATH}/messages`, async (request, reply) => {
    const id = randomUUID();
    await peer.put({ id, body: request.body });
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
