import { errorCodes, type FastifyReply, type FastifyRequest, type preValidationHookHandler } from "fastify";
import { ACCEPTED_CODINGS, codingsOf, type Decoded, decodeContent } from "../../platform/content-coding.ts";
import { Refusal } from "../../platform/errors.ts";
import { OneAtATime } from "../../platform/one-at-a-time.ts";
import { SMALL_BYTES } from "../../platform/room.ts";
import type { BackPressure } from "./back-pressure.ts";

const codedBodies = new WeakMap<FastifyRequest, Buffer>();

/** The body as it was sent, if it had a content coding. */
export function codedBytesOf(request: FastifyRequest): Buffer | undefined {
  return codedBodies.get(request);
}

function refusalOf(fault: Decoded["fault"], codings: string[], reply: FastifyReply): Error {
  if (fault === "tooLarge") return new errorCodes.FST_ERR_CTP_BODY_TOO_LARGE();
  const named = `"${codings.join(", ").slice(0, 100)}"`;
  if (fault === "damaged") {
    const message = `The body is cut off, damaged, or not compressed as ${named}, which its Content-Encoding names.`;
    return new Refusal("invalid_request", message);
  }
  reply.header("accept-encoding", ACCEPTED_CODINGS);
  const message = `The Content-Encoding ${named} is not supported. Leave it out, or use up to three of ${ACCEPTED_CODINGS}.`;
  return new Refusal("unsupported_media_type", message);
}

/**
 * Decompresses the body for every route. The result has the same size limit, and takes the same room, as a plain body.
 */
export function bodyDecoder(pressure: BackPressure): preValidationHookHandler {
  // One decoder for each size bounds their memory, and keeps small bodies from waiting behind large ones.
  const [small, large] = [new OneAtATime(), new OneAtATime()];

  async function decode(coded: Buffer, codings: string[], reply: FastifyReply): Promise<Decoded> {
    const { bodyLimit } = reply.request.routeOptions;
    if (coded.length <= SMALL_BYTES) {
      const decoded = await small.run(() => decodeContent(coded, codings, Math.min(bodyLimit, SMALL_BYTES)));
      if (decoded.fault !== "tooLarge" || bodyLimit <= SMALL_BYTES) return decoded;
    }
    return pressure.withRoomToDecode(reply, () => large.run(() => decodeContent(coded, codings, bodyLimit)));
  }

  return (request, reply, done) => {
    const codings = codingsOf(request.headers);
    const coded = request.body as Buffer | undefined;
    if (!codings || !coded || request.is404) return done();
    decode(coded, codings, reply).then(({ bytes, fault }) => {
      if (fault) return done(refusalOf(fault, codings, reply));
      codedBodies.set(request, coded);
      request.body = bytes;
      done();
    }, done);
  };
}
