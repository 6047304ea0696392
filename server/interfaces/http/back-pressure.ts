import type { FastifyReply, FastifyRequest, onErrorHookHandler, preParsingHookHandler } from "fastify";
import type { Undo } from "../../engine/caller.ts";
import { codingsOf, type Decoded } from "../../platform/content-coding.ts";
import { Refusal } from "../../platform/errors.ts";
import { noRoom, Room, SHARE_BYTES, SMALL_BYTES } from "../../platform/room.ts";
import { bytesOf } from "./read-body.ts";
import { noRoute } from "./send-problem.ts";

declare module "fastify" {
  interface FastifyContextConfig {
    /** Whose share a large body or answer counts against. It refuses a stranger. By default a route is one share. */
    shareOf?(request: FastifyRequest, reply: FastifyReply): Promise<string>;
  }
}

/** A connection whose body or large answer moves nothing for this long is closed. */
const STALL_MS = 30_000;

/** The bytes that one request holds in a room, until it is answered or its connection ends. */
class Claim {
  readonly #room: Room;
  readonly #share: string;
  #bytes = 0;
  #asked = 0;
  #ended: boolean;
  /** What a handler has loaded stays in memory until it is done, even if its caller has hung up. */
  #working: boolean;

  constructor(room: Room, share: string, reply: FastifyReply, working: boolean) {
    this.#working = working;
    this.#room = room;
    this.#share = share;
    // The answer to a pipelined request is not told that its connection has ended.
    const { socket } = reply.request.raw;
    const end = (): void => {
      socket.off("close", end);
      this.#ended = true;
      this.resize(this.#bytes);
    };
    this.#ended = socket.destroyed || reply.raw.closed;
    socket.once("close", end);
    reply.raw.once("close", end);
  }

  async take(bytes: number): Promise<void> {
    this.#asked += bytes;
    // A request that asks for more than a whole share would wait for room that it holds itself.
    if (this.#asked > SHARE_BYTES)
      throw new Refusal("too_large", "The batch asks for too many large messages. Make this call on its own.");
    await this.#room.take(this.#share, bytes);
    this.#bytes += bytes;
    if (!this.#ended) return;
    this.resize(this.#bytes - bytes);
    throw noRoom();
  }

  beginWork(): void {
    if (this.#ended) throw noRoom();
    this.#working = true;
  }

  endWork(): void {
    this.#working = false;
    this.resize(this.#bytes);
  }

  /** A claim that holds room already may grow past its share, since JSON can take six bytes to write one. */
  fits(bytes: number): boolean {
    const room = this.#room;
    return this.#bytes > 0 ? room.stretches(this.#share, this.#bytes, bytes) : room.fits(this.#share, bytes);
  }

  resize(bytes: number): void {
    const change = (this.#ended && !this.#working ? 0 : bytes) - this.#bytes;
    this.#bytes += change;
    this.#room.add(this.#share, change);
  }
}

async function claimOn(room: Room, reply: FastifyReply, working = false): Promise<Claim> {
  const { request } = reply;
  if (request.is404) throw noRoute(request);
  const { config } = request.routeOptions;
  return new Claim(room, (await config.shareOf?.(request, reply)) ?? config.url, reply, working);
}

function closeIfStalled(reply: FastifyReply): void {
  const { raw } = reply.request;
  if (raw.complete) return;
  raw.socket.setTimeout(STALL_MS);
  raw.once("end", () => reply.sent || raw.socket.setTimeout(0));
}

/** Undoes only the receives. Any other calls in the same tRPC batch stay in effect. */
async function dropAnswer(undos: Undo[]): Promise<never> {
  await Promise.all(undos.map((undo) => undo()));
  const message = "Too many large answers are on their way at once. The received messages have gone back; try again.";
  throw new Refusal("overloaded", message, { retryAfterSeconds: 1 });
}

/** Bounds the memory that large bodies and large answers take, however many there are and however slowly they move. */
export class BackPressure {
  readonly #bodies = new Room();
  readonly #answers = new Room();
  readonly #bodyClaims = new WeakMap<FastifyReply, Promise<Claim>>();
  readonly #answerClaims = new WeakMap<FastifyReply, Promise<Claim>>();
  readonly #undos = new WeakMap<FastifyReply, Undo[]>();

  /** Stops reading a body once it proves large, until there is room for all of it. TCP then holds the sender back. */
  readonly paceBody: preParsingHookHandler = (request, reply, payload, done) => {
    const { headers, raw } = request;
    done(null, payload);
    // Fastify reads no body of a GET, and discards one that it has refused.
    if (raw.listenerCount("data") === 0) return;
    const declared = Number(headers["content-length"]);
    // A small body has nearly always come with its headers, and a timer for each would slow every put.
    if (declared <= SMALL_BYTES) return void setImmediate(closeIfStalled, reply);

    closeIfStalled(reply);
    let received = 0;
    const makeRoom = async (): Promise<void> => {
      // The size of a compressed body is known only once it is decoded.
      const coded = codingsOf(headers) !== undefined;
      const claim = await this.#bodyClaim(reply, (!coded && declared) || request.routeOptions.bodyLimit);
      const shrink = (): void => void (coded || claim.resize(received));
      if (raw.readableEnded) shrink();
      else raw.once("end", shrink).resume();
    };
    raw.on("data", ({ length }: Buffer) => {
      received += length;
      if (received <= SMALL_BYTES || received - length > SMALL_BYTES || reply.sent) return;
      raw.pause();
      // Fastify's reader then lets go of what it has, and answers with the refusal.
      makeRoom().catch((error: unknown) => raw.listenerCount("error") > 0 && raw.emit("error", error));
    });
  };

  /** Keeps room for the largest body that the route takes while `decode` runs, and then for what it gave. */
  async withRoomToDecode(reply: FastifyReply, decode: () => Promise<Decoded>): Promise<Decoded> {
    const claim = await this.#bodyClaim(reply, reply.request.routeOptions.bodyLimit);
    claim.beginWork();
    const decoded = await decode().finally(() => claim.endWork());
    // The bytes that were sent stay in memory too.
    claim.resize(decoded.bytes.length + bytesOf(reply.request).length);
    return decoded;
  }

  /** For an answer whose size is known before it is loaded. */
  async roomForAnswer(reply: FastifyReply, bytes: number, undo?: Undo): Promise<void> {
    if (bytes > SMALL_BYTES) {
      await this.#answerClaim(reply)
        .then((claim) => claim.take(bytes))
        .catch(async (refusal: unknown) => {
          await undo?.();
          throw refusal;
        });
    }
    if (undo) this.#undos.set(reply, [...(this.#undos.get(reply) ?? []), undo]);
  }

  /** Marks a handler's work as ended when it fails. One that succeeds is marked in `countAnswer`. */
  readonly noteFailure: onErrorHookHandler = (_request, reply, _error, done) => {
    const claim = this.#answerClaims.get(reply);
    // Most refused requests have no claim, and so need no promise.
    if (!claim) return done();
    void claim
      .then(
        (it) => it.endWork(),
        () => undefined,
      )
      .finally(done);
  };

  /**
   * Counts a large answer until it has been read. One that does not fit is dropped, if it changed nothing or can be
   * undone.
   */
  async countAnswer(reply: FastifyReply, text: string): Promise<string | Buffer> {
    if (text.length <= SMALL_BYTES && !this.#answerClaims.has(reply)) return text;
    const claim = await this.#answerClaim(reply).catch(() => undefined);
    claim?.endWork();
    if (text.length <= SMALL_BYTES) return text;
    // As bytes it waits outside the JavaScript heap.
    const bytes = Buffer.from(text);
    if (claim?.fits(bytes.length) === false) {
      if (reply.request.method === "GET") throw noRoom();
      const undos = this.#undos.get(reply);
      if (undos) return dropAnswer(undos);
    }
    claim?.resize(bytes.length);
    reply.request.raw.socket.setTimeout(STALL_MS);
    return bytes;
  }

  /**
   * A request takes room for its body only once, since one that held some and waited for more could wait for itself.
   */
  #bodyClaim(reply: FastifyReply, bytes: number): Promise<Claim> {
    const taken =
      this.#bodyClaims.get(reply) ?? claimOn(this.#bodies, reply).then((claim) => claim.take(bytes).then(() => claim));
    this.#bodyClaims.set(reply, taken);
    return taken;
  }

  #answerClaim(reply: FastifyReply): Promise<Claim> {
    const claim = this.#answerClaims.get(reply) ?? claimOn(this.#answers, reply, !reply.sent);
    this.#answerClaims.set(reply, claim);
    return claim;
  }
}
