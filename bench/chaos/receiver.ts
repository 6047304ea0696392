import { createServer, type ServerResponse } from "node:http";
import { json } from "node:stream/consumers";
import { listen } from "../machine/listen.ts";
import type { Account } from "./account.ts";
import type { BatchItem } from "./item-store.ts";
import { CALLER_HEADER } from "./name-caller.ts";
import { chance, pick } from "./random.ts";

/** One first attempt in this many is answered badly. */
const BAD_ANSWER_EVERY = 1000;

function drip(response: ServerResponse, chunk: string, everyMs: number): void {
  const timer = setInterval(() => response.socket?.write(chunk), everyMs);
  response.once("close", () => clearInterval(timer));
}

/** An endless body comes after the status, which stands; the others are failures. */
const misbehaviours: { succeeds: boolean; answer(response: ServerResponse): void }[] = [
  { succeeds: false, answer: () => undefined },
  { succeeds: false, answer: (response) => void response.socket?.resetAndDestroy() },
  { succeeds: false, answer: (response) => void response.writeHead(503).end() },
  {
    succeeds: false,
    answer(response) {
      response.socket?.write("HTTP/1.1 200 OK\r\nx-trickle: ");
      drip(response, "x", 100);
    },
  },
  {
    succeeds: true,
    answer(response) {
      response.socket?.write("HTTP/1.1 200 OK\r\ncontent-length: 999999999999\r\n\r\n");
      drip(response, "x".repeat(65_536), 1);
    },
  },
];

export interface ChaosReceiver {
  url: string;
  misbehaves: boolean;
  badAnswers: number;
  onCall: (stream: string) => void;
}

export async function startReceiver(
  resources: AsyncDisposableStack,
  accounts: Map<string, Account>,
  seed: number,
): Promise<ChaosReceiver> {
  const receiver: ChaosReceiver = { url: "", misbehaves: false, badAnswers: 0, onCall: () => undefined };
  const server = createServer({ keepAliveTimeout: 600_000 }, async (request, response) => {
    const body = (await json(request).catch(() => undefined)) as { n: number; data?: BatchItem[] } | undefined;
    if (!body) return;
    const stream = request.url?.slice(1) ?? "";
    const account = accounts.get(stream);
    const { [CALLER_HEADER]: pid, "signalbox-attempt": attempt } = request.headers;
    if (!pid) throw new Error("A call did not say which process made it: see name-caller.ts.");
    const numbers = body.data?.map((item) => item.body.n) ?? [body.n];
    const fresh = numbers.filter((number) => (body.data ? !account?.sightings.has(number) : attempt === "1"));
    const rolls = receiver.misbehaves && account ? fresh.map((n) => chance(seed, stream, n) * BAD_ANSWER_EVERY) : [];
    const roll = Math.min(1, ...rolls);
    const bad = roll < 1 ? pick(misbehaviours, roll) : undefined;
    const succeeded = bad?.succeeds ?? true;
    const batch = body.data && `${request.headers["webhook-id"]}`;
    const call = { at: Date.now(), succeeded, pid: Number(pid), attempt: Number(attempt), batch };
    for (const number of numbers) account?.note(number, { by: "webhook", ...call });
    if (succeeded) for (const item of body.data ?? []) account?.items.take(item);
    receiver.onCall(stream);
    receiver.badAnswers += Number(roll < 1);
    if (bad) bad.answer(response);
    else if (account?.stream.answerMs) setTimeout(() => response.end(), account.stream.answerMs(body.n));
    else response.end();
  });
  receiver.url = `http://127.0.0.1:${await listen(resources, (socket) => server.emit("connection", socket))}`;
  return receiver;
}
